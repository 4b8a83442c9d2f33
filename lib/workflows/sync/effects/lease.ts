import pLimit from "p-limit";
import { claimEffect, updateClaimedEffect } from "#/db/queries/effects.ts";
import { addBeforeSendListener } from "#/lib/adapters/github/before-send.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { Services } from "#/lib/workflows/services.ts";

// The queue reassigns the job of a stalled worker, which can later resume. So the holder of a lease starts no request
// after `claimedAt`, and a successor waits until GitHub has timed out a request that started at `claimedAt`.
// Both use the wall clock, because a monotonic clock does not advance while the machine is suspended.

/** After this time, a request either is visible on GitHub or was not applied. */
export const GITHUB_TIMEOUT_MS = 10_000;
const LEASE_DURATION_MS = 5000;
const LEASE_RENEWAL_INTERVAL_MS = 1000;

export type EffectLease = {
  /** Renews the lease while `sendWrite` runs. `signal` aborts before a request would start on an expired lease. */
  runWithRenewal<Result>(sendWrite: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
  /** Stores the result of the attempt. Returns false, and stores nothing, if another worker has claimed the effect. */
  release(columns: Partial<EffectRow> & Pick<EffectRow, "claimedAt">): Promise<boolean>;
};

/** `readAt` is the time of the snapshot in which the write was not found. Returns null if the lease is unavailable. */
export async function acquireEffectLease(
  { db, log, now }: Services,
  row: EffectRow,
  readAt: Date,
): Promise<EffectLease | null> {
  const computeExpiry = (): Date => new Date(now().getTime() + LEASE_DURATION_MS);
  let expiresAt = computeExpiry();
  if (!(await claimEffect(db, row, expiresAt, new Date(readAt.getTime() - GITHUB_TIMEOUT_MS)))) return null;

  // `expiresAt` is also the fencing token, so updates must not overlap.
  const runExclusively = pLimit(1);
  async function renewLease(): Promise<void> {
    const claimedAt = computeExpiry();
    if (await updateClaimedEffect(db, row.id, expiresAt, { claimedAt })) expiresAt = claimedAt;
  }

  return {
    async runWithRenewal(sendWrite) {
      const expiryController = new AbortController();
      using _expiryCheck = addBeforeSendListener(() => {
        if (now() > expiresAt) expiryController.abort(new Error(`The lease on effect ${row.key} expired`));
      });
      using _renewalTimer = setInterval(() => {
        runExclusively(renewLease).catch((err) =>
          log.warn({ err, effectId: row.id }, "Could not renew the lease of an effect"),
        );
      }, LEASE_RENEWAL_INTERVAL_MS);
      return await sendWrite(expiryController.signal);
    },
    release: (columns) => runExclusively(() => updateClaimedEffect(db, row.id, expiresAt, columns)),
  };
}

/**
 * Returns whether repeating `write` can create a duplicate post, because GitHub can return 502 and still store the post
 * seconds later. Every other write is idempotent.
 */
export function isNonIdempotent({
  write,
  githubId,
}: {
  write: GitHubWrite;
  githubId: number | null;
}): boolean {
  return (
    write.kind === "review" || write.kind === "comment" || (write.kind === "summary" && githubId === null)
  );
}
