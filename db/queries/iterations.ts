/**
 * This module makes every write to `iteration`. The status transitions are:
 *
 *   queued  -> running | stopped, or the row is deleted
 *   running -> running (claimed again) | waiting | complete | incomplete | stopped
 *   waiting -> running | stopped
 *   complete | incomplete -> stopped (only `discardIterations`)
 */
import { and, desc, eq, inArray, isNotNull, lt, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { publishPullChange } from "#/db/changes.ts";
import type { Db, Tx } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { iteration } from "#/db/schema/index.ts";
import type { ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import {
  ACTIVE_STATUSES,
  type CiExplanation,
  type IterationRow,
  type IterationStatus,
} from "#/lib/domain/records/iteration.ts";

/** One claim of an iteration by a worker. */
export type IterationRun = Pick<IterationRow, "id" | "fencingToken">;

export type FinalColumns = { status: "complete" | "incomplete" } & Partial<
  Pick<IterationRow, "outcome" | "commits" | "coverage" | "brief" | "carriedOver">
>;

const isActive = inArray(iteration.status, ACTIVE_STATUSES);

export const isFinishedReview = and(
  eq(iteration.kind, "review"),
  inArray(iteration.status, ["complete", "incomplete"]),
);

/**
 * Matches the iteration's row until it is claimed again. A stalled worker can resume after its job was reassigned,
 * and must then neither call the model nor store a result.
 */
export function buildCurrentRunFilter({
  id,
  fencingToken,
}: IterationRun | Placeholders<IterationRun>): SQL | undefined {
  return and(eq(iteration.id, id), eq(iteration.fencingToken, fencingToken));
}

export async function insertIteration(tx: Tx, values: typeof iteration.$inferInsert): Promise<number> {
  const [{ id }] = (await tx.insert(iteration).values(values).returning({ id: iteration.id })) as [
    { id: number },
  ];
  return id;
}

export async function deleteIteration(tx: Tx, id: number): Promise<void> {
  await tx.delete(iteration).where(eq(iteration.id, id));
}

export async function markIterationRunning(
  tx: Tx,
  { id, fencingToken }: IterationRun,
  startedAt: Date,
): Promise<void> {
  await tx.update(iteration).set({ status: "running", fencingToken, startedAt }).where(eq(iteration.id, id));
}

export async function markIterationWaiting(
  tx: Tx,
  run: IterationRun,
  reason: string,
  dueAt: Date,
): Promise<void> {
  await tx.update(iteration).set({ status: "waiting", reason, dueAt }).where(buildCurrentRunFilter(run));
}

export async function finishIteration(
  tx: Tx,
  run: IterationRun,
  columns: FinalColumns,
  endedAt: Date,
): Promise<void> {
  await tx
    .update(iteration)
    .set({ ...columns, reason: null, endedAt })
    .where(buildCurrentRunFilter(run));
}

/** Stops the active iterations of `pullIds` and notifies their workers. `pullIds` can be a subquery. */
export async function stopActiveIterations(
  db: Db,
  pullIds: number[] | SQLWrapper,
  reason: string,
  endedAt: Date,
): Promise<void> {
  const stoppedRows = await db
    .update(iteration)
    .set({ status: "stopped", reason, endedAt })
    .where(and(isActive, inArray(iteration.pullId, pullIds)))
    .returning({ pullId: iteration.pullId });
  await Promise.all(stoppedRows.map(({ pullId }) => publishPullChange(db, pullId)));
}

/** Stops the iterations `ids` regardless of status, so that their triggers are pending again. */
export async function discardIterations(tx: Tx, ids: number[], reason: string): Promise<void> {
  await tx.update(iteration).set({ status: "stopped", reason }).where(inArray(iteration.id, ids));
}

/** Returns false, and writes nothing, if `run` was superseded. */
export async function updateCurrentRun(
  db: Db,
  run: IterationRun,
  columns: Partial<Pick<IterationRow, "brief" | "estimate" | "errorCount" | "verdict" | "decision">>,
): Promise<boolean> {
  const rows = await db
    .update(iteration)
    .set(columns)
    .where(buildCurrentRunFilter(run))
    .returning({ id: iteration.id });
  return rows.length > 0;
}

export async function updateIteration(
  tx: Tx,
  id: number,
  columns: Partial<Pick<IterationRow, "triggers" | "commits" | "recoveredAt">>,
): Promise<void> {
  await tx.update(iteration).set(columns).where(eq(iteration.id, id));
}

export async function appendCiExplanation(db: Db, id: number, explanation: CiExplanation): Promise<void> {
  const explanationsSql = sql`coalesce(${iteration.outcome} -> 'ciExplanations', '[]') || ${JSON.stringify([explanation])}::text::jsonb`;
  await db
    .update(iteration)
    .set({ outcome: sql`jsonb_set(${iteration.outcome}, '{ciExplanations}', ${explanationsSql})` })
    .where(eq(iteration.id, id));
}

/** Stores `monthlyLimitUsd` in the iteration's policy. The optional `dueAt` sets when the iteration may run. */
export async function updateIterationLimit(
  db: Db,
  id: number,
  monthlyLimitUsd: number,
  dueAt?: Date,
): Promise<void> {
  const policy = sql`${iteration.policy} || jsonb_build_object('max_usd_per_month', ${monthlyLimitUsd}::numeric)`;
  await db
    .update(iteration)
    .set({ policy, dueAt })
    .where(and(eq(iteration.id, id), isActive));
}

export async function markTranscriptsExpired(tx: Tx, ids: number[], now: Date): Promise<void> {
  await tx.update(iteration).set({ brief: null, transcriptExpiredAt: now }).where(inArray(iteration.id, ids));
}

/**
 * Locks and returns the active iteration of `pullId`. A trial is stopped without its pull request's lock, so only this
 * row lock prevents a transition back to `running`.
 */
export async function lockActiveIteration(tx: Tx, pullId: number): Promise<IterationRow | undefined> {
  const [row] = await tx
    .select()
    .from(iteration)
    .where(and(eq(iteration.pullId, pullId), isActive))
    .for("no key update");
  return row;
}

const selectRunStatus = defineQuery((db, run: Placeholders<IterationRun>) =>
  db.select({ status: iteration.status }).from(iteration).where(buildCurrentRunFilter(run)),
);

/** Returns the status of iteration `id`, or undefined if `fencingToken` was superseded. */
export async function loadRunStatus(
  db: Db,
  { id, fencingToken }: IterationRun,
): Promise<IterationStatus | undefined> {
  const [row] = await selectRunStatus(db, { id, fencingToken });
  return row?.status;
}

export async function findLastIncompleteReview(db: Db, pullId: number): Promise<IterationRow | undefined> {
  const [row] = await db
    .select()
    .from(iteration)
    .where(
      and(eq(iteration.pullId, pullId), eq(iteration.kind, "review"), eq(iteration.status, "incomplete")),
    )
    .orderBy(desc(iteration.number))
    .limit(1);
  return row;
}

/** Returns the stored coverages of `pullId`, keyed by iteration id. */
export async function loadCoverages(db: Db, pullId: number): Promise<Map<number, ReviewCoverage>> {
  const rows = await db
    .select({ id: iteration.id, coverage: iteration.coverage })
    .from(iteration)
    .where(eq(iteration.pullId, pullId));
  return new Map(rows.flatMap(({ id, coverage }) => (coverage ? [[id, coverage] as const] : [])));
}

const isFullReview = sql`(${iteration.triggers} ->> 'full')::boolean`;
const isPostImport = sql`${iteration.triggers} -> 'answeredKeys' is not null`;

/**
 * Loads the latest review iteration before `row`. An iteration without a brief is skipped, unless it is complete, full
 * or an import of posts. An import can delete or renumber the findings that the progress in an earlier brief depends
 * on.
 */
export async function loadPreviousAttempt(db: Db, row: IterationRow): Promise<IterationRow | undefined> {
  const [previousAttempt] = await db
    .select()
    .from(iteration)
    .where(
      and(
        eq(iteration.pullId, row.pullId),
        eq(iteration.kind, "review"),
        lt(iteration.number, row.number),
        or(isNotNull(iteration.brief), eq(iteration.status, "complete"), isFullReview, isPostImport),
      ),
    )
    .orderBy(desc(iteration.number))
    .limit(1);
  return previousAttempt;
}
