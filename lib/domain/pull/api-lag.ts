import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";

/** The fields of a stored delivery that are compared with the API's response. */
export type RecentDelivery = {
  action: string | null;
  receivedAt: Date;
  payload: {
    pull_request?: { updated_at?: string | null; head?: { sha: string } | null } | null;
    comment?: { id: number } | null;
    review?: { id: number } | null;
  };
};

/** If `isSnapshotUsable` is false, the API's response is known to be stale and must be discarded. */
export type ApiLag = { retryAt: Date; isSnapshotUsable: boolean };

/** The maximum age of a delivery for lag detection. After it, the API's response is treated as current. */
export const MAX_API_LAG_MS = 60_000;
const MIN_RETRY_DELAY_MS = 1000;

/**
 * A webhook can arrive before the API returns the change that it reports. `deliveries` are ordered oldest first, and `snapshot` is null
 * for a 404. Returns null if the API includes every change that the recent deliveries reported.
 */
export function detectApiLag(
  deliveries: RecentDelivery[],
  snapshot: PullSnapshot | null,
  now: Date,
): ApiLag | null {
  const getAgeMs = ({ receivedAt }: RecentDelivery): number => now.getTime() - receivedAt.getTime();
  const recentDeliveries = deliveries.filter((delivery) => getAgeMs(delivery) < MAX_API_LAG_MS);
  const toApiLag = (delivery: RecentDelivery | undefined, isSnapshotUsable: boolean): ApiLag | null => {
    if (!delivery) return null;
    // Exponential backoff: the delay equals the delivery's age, so it doubles at each retry.
    const delayMs = Math.max(getAgeMs(delivery), MIN_RETRY_DELAY_MS);
    return { retryAt: new Date(now.getTime() + delayMs), isSnapshotUsable };
  };
  if (!snapshot) return toApiLag(recentDeliveries.at(-1), false);

  const lastHeadDelivery = recentDeliveries.findLast(({ payload }) => payload.pull_request?.head);
  const { head, updated_at } = lastHeadDelivery?.payload.pull_request ?? {};
  const isHeadInSnapshot =
    !head || head.sha === snapshot.head || snapshot.commits.some(({ sha }) => sha === head.sha);
  // Timestamps have one-second resolution, so if `lagMs` is 0, the order of the delivery and the snapshot is unknown.
  const lagMs = Date.parse(updated_at ?? "") - snapshot.updatedAt.getTime();
  if (!isHeadInSnapshot && lagMs >= 0) return toApiLag(lastHeadDelivery, lagMs === 0);
  return toApiLag(
    recentDeliveries.findLast((delivery) => isPostMissing(delivery, snapshot)),
    true,
  );
}

function isPostMissing(
  { action, payload }: RecentDelivery,
  { comments, reviews, threads }: PullSnapshot,
): boolean {
  const post = payload.comment ?? payload.review;
  if (!post || (action !== "created" && action !== "submitted")) return false;
  return [...comments, ...reviews, ...threads.flatMap((thread) => thread.comments)].every(
    ({ id }) => id !== post.id,
  );
}
