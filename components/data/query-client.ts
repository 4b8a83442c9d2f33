import { notifyManager, QueryClient } from "@tanstack/react-query";

/** The error of a failed operation. `instanceof` does not work, because each bundle has its own copy of the class. */
export type RequestError = Error & {
  status?: number;
  data?: { issues?: { field: string; message: string }[] };
};

const STALE_TIME_MS = 15_000;
const MAX_RETRIES = 2;
export const OUTAGE_POLL_MS = 3000;

/** Next replaces the message of a server error in production, and passes only its `digest` to the error page. */
export const UNAVAILABLE_DIGEST = "SERVICE_UNAVAILABLE";

// The default scheduler is a timer, so a second click or key press could arrive before `isPending` disables a button.
notifyManager.setScheduler((callback) => queueMicrotask(callback));

export function createQueryClient(): QueryClient {
  const shouldRetry = (failureCount: number, { status = 500 }: RequestError): boolean =>
    status >= 500 && status !== 503 && failureCount < MAX_RETRIES;
  return new QueryClient({
    defaultOptions: {
      queries: {
        staleTime: STALE_TIME_MS,
        retry: shouldRetry,
        refetchInterval: ({ state }) => state.error !== null && isOutage(state.error) && OUTAGE_POLL_MS,
      },
      // The default networkMode pauses an offline mutation and sends it on reconnect, even after a cancel.
      mutations: { networkMode: "always", retry: false },
    },
  });
}

/** Whether `status` indicates a transient failure of the network, a reverse proxy or GitHub. */
function isOutage({ status }: RequestError): boolean {
  return status === undefined || status > 501;
}

export function buildSignInPath(redirectPath: string): string {
  return redirectPath === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: redirectPath })}`;
}
