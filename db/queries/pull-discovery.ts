import { and, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { pull, pullAction } from "#/db/schema/index.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";

// Queries with which webhook intake and the sweep find or create pull requests before a sync reads them.

export type PullReference = { repositoryId: number; number: number; isAutoReviewable: boolean };

const REFERENCE_COLUMNS = {
  id: pull.id,
  repositoryId: pull.repositoryId,
  number: pull.number,
  isAutoReviewable: pull.isAutoReviewable,
};

type PullReferenceRow = PullReference & { id: number };

export async function listPullReferences(
  tx: Tx,
  keys: Pick<PullRow, "repositoryId" | "number">[],
): Promise<PullReferenceRow[]> {
  if (keys.length === 0) return [];
  const keyTuples = keys.map(({ repositoryId, number }) => sql`(${repositoryId}::bigint, ${number}::int)`);
  return tx
    .select(REFERENCE_COLUMNS)
    .from(pull)
    .where(sql`(${pull.repositoryId}, ${pull.number}) in (values ${sql.join(keyTuples, sql`, `)})`);
}

export async function upsertPullReferences(tx: Tx, references: PullReference[]): Promise<PullReferenceRow[]> {
  if (references.length === 0) return [];
  // A fixed lock order prevents a deadlock between two processes.
  const sortedReferences = references.toSorted(
    (a, b) => a.repositoryId - b.repositoryId || a.number - b.number,
  );
  return tx
    .insert(pull)
    .values(sortedReferences)
    .onConflictDoUpdate({
      target: [pull.repositoryId, pull.number],
      set: { isAutoReviewable: sql`${pull.isAutoReviewable} or excluded.is_auto_reviewable` },
    })
    .returning(REFERENCE_COLUMNS);
}

export async function listPullIdsAtHead(
  db: Db,
  repositoryId: number,
  head: string,
  condition: "open" | "awaiting-ci",
): Promise<number[]> {
  const filter = condition === "open" ? eq(pull.state, "open") : eq(pull.isAwaitingCi, true);
  const rows = await db
    .select({ id: pull.id })
    .from(pull)
    .where(and(eq(pull.repositoryId, repositoryId), eq(pull.head, head), filter));
  return rows.map(({ id }) => id);
}

/** Skips a pull request that already has an action from `action.source`. */
export async function insertRerunActions(
  db: Db,
  pullIds: number[],
  action: Omit<typeof pullAction.$inferInsert, "pullId" | "kind">,
): Promise<void> {
  await db
    .insert(pullAction)
    .values(pullIds.map((pullId) => ({ ...action, pullId, kind: "rerun" as const })))
    .onConflictDoNothing();
}

export function listOpenOrNumberedPulls(
  db: Db,
  repositoryId: number,
  pullNumbers: number[],
): Promise<PullRow[]> {
  return db
    .select()
    .from(pull)
    .where(
      and(eq(pull.repositoryId, repositoryId), or(eq(pull.state, "open"), inArray(pull.number, pullNumbers))),
    );
}

/** Returns the new row's id, or undefined if the pull request is already stored. */
export async function insertPullIfAbsent(
  db: Db,
  values: typeof pull.$inferInsert,
): Promise<number | undefined> {
  const [row] = await db.insert(pull).values(values).onConflictDoNothing().returning({ id: pull.id });
  return row?.id;
}

export async function setMissingTitleAndAuthor(
  db: Db,
  pullId: number,
  columns: Pick<PullRow, "title" | "author" | "authorId">,
): Promise<void> {
  await db
    .update(pull)
    .set(columns)
    .where(and(eq(pull.id, pullId), isNull(pull.title)));
}

/** The next sweep syncs the open pull requests of `repositoryId`, but does not review them automatically. */
export async function moveOpenPullsToBacklog(db: Db, repositoryId: number): Promise<void> {
  await db
    .update(pull)
    .set({ isAutoReviewable: false, syncedAt: null })
    .where(and(eq(pull.repositoryId, repositoryId), eq(pull.state, "open")));
}
