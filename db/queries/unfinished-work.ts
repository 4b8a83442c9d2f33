import { and, eq, inArray, isNotNull, isNull, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { effect, iteration, pull, repository } from "#/db/schema/index.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";

/** The status is an SQL literal instead of a bind parameter, so that a generic query plan can use the partial index. */
const IS_PENDING_EFFECT = sql`${effect.status} = 'pending'`;

/** Builds an SQL condition on the pull request `pullId`. */
type PullFilterBuilder = (pullId: SQLWrapper) => SQL;

export async function findRunningIteration(db: Db, pullId: number): Promise<IterationRow | undefined> {
  const [row] = await db
    .select()
    .from(iteration)
    .where(and(eq(iteration.pullId, pullId), eq(iteration.status, "running")));
  return row;
}

export function listActiveIterations(
  db: Db,
  buildPullFilter: PullFilterBuilder,
): Promise<{ pullId: number; accountId: number; dueAt: Date }[]> {
  return db
    .select({ pullId: iteration.pullId, accountId: repository.accountId, dueAt: iteration.dueAt })
    .from(iteration)
    .innerJoin(pull, eq(pull.id, iteration.pullId))
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(and(inArray(iteration.status, ACTIVE_STATUSES), buildPullFilter(iteration.pullId)));
}

/**
 * Stores `error` on the pending effects of `pullIds`. Clears `syncedAt`, so that the next sweep that lists those pull
 * requests syncs them.
 */
export async function suspendPendingEffects(db: Db, pullIds: SQLWrapper, error: string): Promise<void> {
  const isPending = and(IS_PENDING_EFFECT, inArray(effect.pullId, pullIds));
  await db
    .update(pull)
    .set({ syncedAt: null })
    .where(inArray(pull.id, db.select({ id: effect.pullId }).from(effect).where(isPending)));
  await db.update(effect).set({ error }).where(isPending);
}

/** Omits the effects that `suspendPendingEffects` has marked. */
export async function listPullIdsWithPendingEffects(
  db: Db,
  buildPullFilter: PullFilterBuilder,
): Promise<number[]> {
  const isSendable = or(isNotNull(pull.syncedAt), isNull(effect.error));
  const rows = await db
    .selectDistinct({ pullId: effect.pullId })
    .from(effect)
    .innerJoin(pull, eq(pull.id, effect.pullId))
    .where(and(IS_PENDING_EFFECT, isSendable, buildPullFilter(effect.pullId)));
  return rows.map(({ pullId }) => pullId);
}
