import type { ApiResponse, GitHubApi, RouteData } from "./api.ts";

/** One attempt to deliver a webhook. A redelivery is another attempt with the same GUID. */
export type DeliveryAttempt = { id: string; guid: string; deliveredAt: Date; status: number };

export type DeliveryClient = {
  /** Returns the attempts from `startTime` onwards, newest first. */
  listAttemptsSince(startTime: Date): Promise<DeliveryAttempt[]>;
  redeliver(attemptId: string): Promise<void>;
};

/** `id` has about 19 digits, so Octokit parses it as a bigint. */
type RawAttempt = RouteData<"GET /app/hook/deliveries">[number];

export function createDeliveryClient(api: GitHubApi): DeliveryClient {
  return {
    async listAttemptsSince(startTime) {
      const attempts: DeliveryAttempt[] = [];
      let cursor: string | null = null;
      do {
        // GitHub's failure filter is not used: it selects by status code, and may omit a refused connection.
        const { data, headers }: ApiResponse<RawAttempt[]> = await api.requestRest(
          "GET /app/hook/deliveries",
          {
            per_page: 100,
            ...(cursor !== null && { cursor }),
          },
        );
        const recentAttempts = data
          .map(toDeliveryAttempt)
          .filter(({ deliveredAt }) => deliveredAt >= startTime);
        attempts.push(...recentAttempts);
        cursor = recentAttempts.length === data.length ? parseNextCursor(headers.link) : null;
      } while (cursor);
      return attempts;
    },
    async redeliver(id) {
      // The schema types the id as a number, which would lose digits. A string expands to the same URL.
      await api.requestRest("POST /app/hook/deliveries/{delivery_id}/attempts", {
        delivery_id: id as unknown as number,
      });
    },
  };
}

function toDeliveryAttempt({ id, guid, delivered_at, status_code }: RawAttempt): DeliveryAttempt {
  return { id: String(id), guid, deliveredAt: new Date(delivered_at), status: status_code };
}

function parseNextCursor(link = ""): string | null {
  const nextUrl = /<([^>]+)>;\s*rel="next"/.exec(link)?.[1];
  return nextUrl ? new URL(nextUrl).searchParams.get("cursor") : null;
}
