import { and, eq, inArray, isNull, lt, notInArray, type SQL } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { iteration, pull, repository } from "#/db/schema/index.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import { stopActiveIterations } from "./iterations.ts";
import { suspendPendingEffects } from "./unfinished-work.ts";

type PullScope = { pullId: number } | { repositoryId: number } | { accountId: number };

/** A listing from GitHub: the accounts that have an installation, or the repositories of one account. */
type GitHubListing = { accountIds: number[] } | { accountId: number; repositoryIds: number[] };

/**
 * Stops the active iterations and suspends the pending effects of the pull requests in `scope`. The next sweep that
 * lists one of these pull requests syncs it.
 */
export function stopPulls(db: Db, scope: PullScope, reason: string, now: Date): Promise<void> {
  return stopMatchingPulls(db, buildScopeFilter(scope), reason, now);
}

/**
 * Marks the repositories that are absent from `listing` as removed, and stops their pull requests. Skips a repository
 * that a webhook connected after `listedAt`.
 */
export function markUnlistedRepositoriesRemoved(
  db: Db,
  listing: GitHubListing,
  listedAt: Date,
): Promise<void> {
  const isUnlisted =
    "accountIds" in listing
      ? notInArray(repository.accountId, listing.accountIds)
      : and(eq(repository.accountId, listing.accountId), notInArray(repository.id, listing.repositoryIds));
  const isRemoved = and(isUnlisted, isNull(repository.removedAt), lt(repository.connectedAt, listedAt));
  return db.transaction(async (tx) => {
    await stopMatchingPulls(tx, isRemoved, "the repository is not connected", listedAt);
    await tx.update(repository).set({ removedAt: listedAt }).where(isRemoved);
  });
}

function buildScopeFilter(scope: PullScope): SQL {
  if ("pullId" in scope) return eq(pull.id, scope.pullId);
  return "repositoryId" in scope
    ? eq(repository.id, scope.repositoryId)
    : eq(repository.accountId, scope.accountId);
}

async function stopMatchingPulls(db: Db, filter: SQL | undefined, reason: string, now: Date): Promise<void> {
  const pullIds = db
    .select({ id: pull.id })
    .from(pull)
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(filter);
  const isActive = and(inArray(iteration.status, ACTIVE_STATUSES), inArray(iteration.pullId, pullIds));
  await db.transaction(async (tx) => {
    await suspendPendingEffects(tx, pullIds, `Not sent: ${reason}.`);
    await tx
      .update(pull)
      .set({ syncedAt: null })
      .where(inArray(pull.id, tx.select({ id: iteration.pullId }).from(iteration).where(isActive)));
    await stopActiveIterations(tx, pullIds, reason, now);
  });
}
