import type { SQL } from "drizzle-orm";
import { and, eq, gte, isNotNull, or } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { connectionEvent, pull } from "#/db/schema/index.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";

export async function insertConnectionEvent(
  tx: Tx,
  values: typeof connectionEvent.$inferInsert,
): Promise<void> {
  await tx.insert(connectionEvent).values(values);
}

/** Excludes the open pull requests of `repositoryId` from automatic review, and returns their ids. */
export async function markOpenPullsAsBacklog(tx: Tx, repositoryId: number): Promise<number[]> {
  const rows = await tx
    .update(pull)
    .set({ isAutoReviewable: false })
    .where(buildOpenPullFilter(repositoryId))
    .returning({ id: pull.id });
  return rows.map(({ id }) => id);
}

/**
 * Lists the IDs of the open pull requests that have a check, or that were synced since `pausedAt` and so may need a
 * review.
 */
export async function listPullIdsToResume(db: Db, { id, pausedAt }: RepositoryRow): Promise<number[]> {
  const mayNeedReview = or(isNotNull(pull.check), pausedAt ? gte(pull.syncedAt, pausedAt) : undefined);
  const rows = await db
    .select({ id: pull.id })
    .from(pull)
    .where(and(buildOpenPullFilter(id), mayNeedReview));
  return rows.map((row) => row.id);
}

function buildOpenPullFilter(repositoryId: number): SQL | undefined {
  return and(eq(pull.repositoryId, repositoryId), eq(pull.state, "open"));
}
