import { and, eq, exists, inArray, isNotNull, ne, or, type SQL } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { defineListQuery } from "#/db/query-template.ts";
import { channelAddress, effect, policyVersion, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";

/** Limits updates of `lastEventAt`, so that a burst of webhooks does not contend for one row lock. */
const LAST_EVENT_UPDATE_INTERVAL_MS = 10_000;

export const listRepositoriesByIds: (db: Db, ids: number[]) => Promise<RepositoryRow[]> = defineListQuery(
  (db, ids) => db.select().from(repository).where(inArray(repository.id, ids)),
);

/** `connectedAt` is stored only for a new row. */
export async function upsertRepository(
  db: Db,
  values: Pick<RepositoryRow, "id" | "accountId" | "owner" | "name">,
  connectedAt: Date,
): Promise<RepositoryRow> {
  const [row] = await db
    .insert(repository)
    .values({ ...values, connectedAt })
    .onConflictDoUpdate({ target: repository.id, set: values })
    .returning();
  return row as RepositoryRow;
}

export async function restoreRemovedRepository(
  db: Db,
  id: number,
  connectedAt: Date,
): Promise<RepositoryRow> {
  return (await updateRepository(db, id, { removedAt: null, connectedAt })) as RepositoryRow;
}

/**
 * Moves repository `id` to `accountId` and resets its connection state. Returns false if the repository is not stored
 * or already belongs to `accountId`.
 */
export async function moveRepository(
  db: Db,
  id: number,
  accountId: number,
  connectedAt: Date,
): Promise<boolean> {
  const rows = await db
    .update(repository)
    .set({
      accountId,
      connectedAt,
      removedAt: null,
      configuredAt: null,
      pausedAt: null,
      disconnectedAt: null,
    })
    .where(and(eq(repository.id, id), ne(repository.accountId, accountId)))
    .returning({ id: repository.id });
  return rows.length > 0;
}

export async function deleteRepositoryPolicyAndAddresses(db: Db, id: number): Promise<void> {
  for (const table of [policyVersion, channelAddress])
    await db.delete(table).where(and(eq(table.scope, "repository"), eq(table.scopeId, id)));
}

export async function updateLastEventTimes(db: Db, rows: RepositoryRow[], now: Date): Promise<void> {
  const ids = rows
    .filter(
      ({ lastEventAt }) =>
        !lastEventAt || now.getTime() - lastEventAt.getTime() >= LAST_EVENT_UPDATE_INTERVAL_MS,
    )
    .map(({ id }) => id);
  if (ids.length > 0)
    await db.update(repository).set({ lastEventAt: now }).where(inArray(repository.id, ids));
}

/** Lists the ids of the open pull requests that match `filter` and have a check result or a pending effect. */
export async function listPullIdsWithOutput(db: Db, filter: SQL | undefined): Promise<number[]> {
  const hasPendingEffect = exists(
    db
      .select({ id: effect.id })
      .from(effect)
      .where(and(eq(effect.pullId, pull.id), eq(effect.status, "pending"))),
  );
  const rows = await db
    .select({ id: pull.id })
    .from(pull)
    .where(and(filter, eq(pull.state, "open"), or(isNotNull(pull.check), hasPendingEffect)))
    .orderBy(pull.id);
  return rows.map(({ id }) => id);
}

export function listRepositoryPullIdsWithOutput(db: Db, repositoryId: number): Promise<number[]> {
  return listPullIdsWithOutput(db, eq(pull.repositoryId, repositoryId));
}

export async function lockRepository(tx: Tx, id: number): Promise<RepositoryRow | undefined> {
  const [row] = await tx.select().from(repository).where(eq(repository.id, id)).for("no key update");
  return row;
}

export async function updateRepository(
  db: Db,
  id: number,
  columns: Partial<RepositoryRow>,
): Promise<RepositoryRow | undefined> {
  const [row] = await db.update(repository).set(columns).where(eq(repository.id, id)).returning();
  return row;
}
