import { and, eq, gte, inArray, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { iteration, notification, pull, repository } from "#/db/schema/index.ts";
import { ACTIVE_STATUSES, type IterationStatus } from "#/lib/domain/records/iteration.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import { lockAccount } from "./accounts.ts";

export type ActiveIterationLimit = {
  id: number;
  pullId: number;
  status: IterationStatus;
  /** `max_usd_per_month` in the iteration's stored policy. */
  storedLimitUsd: number;
  repository: RepositoryRow;
};

/** Lists the active iterations of one pull request, or of all if `pullId` is undefined. */
export function listActiveIterationLimits(db: Db, pullId?: number): Promise<ActiveIterationLimit[]> {
  return db
    .select({
      id: iteration.id,
      pullId: iteration.pullId,
      status: iteration.status,
      storedLimitUsd: sql`${iteration.policy} ->> 'max_usd_per_month'`.mapWith(Number),
      repository,
    })
    .from(iteration)
    .innerJoin(pull, eq(pull.id, iteration.pullId))
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(and(inArray(iteration.status, ACTIVE_STATUSES), pullId ? eq(pull.id, pullId) : undefined))
    .orderBy(iteration.id);
}

/**
 * Returns whether `channel` has a notification with `key` from any pull request. Locks the account until `tx` ends, so
 * that two workers cannot both get false. `minCreatedAt` only lets the query use an index.
 */
export async function hasAccountNotification(
  tx: Tx,
  {
    accountId,
    key,
    channel,
    minCreatedAt,
  }: { accountId: number; key: string; channel: string; minCreatedAt: Date },
): Promise<boolean> {
  await lockAccount(tx, accountId);
  const hasSameKeyAndChannel = and(eq(notification.key, key), eq(notification.channel, channel));
  return (
    (await tx.$count(notification, and(gte(notification.createdAt, minCreatedAt), hasSameKeyAndChannel))) > 0
  );
}
