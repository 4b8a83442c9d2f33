import { listenForChanges } from "#/db/changes.ts";
import { loadRunStatus } from "#/db/queries/iterations.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Polling covers a notification that is lost while the listening connection is down. */
const POLL_INTERVAL_MS = 5000;

/** `signal` aborts when the iteration is stopped, or is claimed by another worker. */
export async function watchRun(
  { db, log, listen }: Services,
  run: IterationRow,
): Promise<{ signal: AbortSignal } & AsyncDisposable> {
  const controller = new AbortController();
  const checkStatus = async (): Promise<void> => {
    const status = await loadRunStatus(db, run).catch(() => "running");
    if (status !== "running") controller.abort(new Error(`Iteration ${run.id} was stopped.`));
  };
  const unsubscribe = await listenForChanges({ listen }, ({ pullId }, changeKind) => {
    if (pullId === run.pullId && changeKind === "state") void checkStatus();
  });
  const timer = setInterval(checkStatus, POLL_INTERVAL_MS);
  // The iteration can have been stopped between its claim and the subscription.
  void checkStatus();
  return {
    signal: controller.signal,
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await unsubscribe().catch((err) =>
        log.warn({ err }, "Could not unsubscribe from pull request changes"),
      );
    },
  };
}
