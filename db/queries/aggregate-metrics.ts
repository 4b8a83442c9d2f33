import { and, type Column, eq, gte, inArray, lt, not, type SQL, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { finding, iteration, modelCall, pull } from "#/db/schema/index.ts";
import { computeMetrics, type ReviewMetrics } from "#/lib/domain/insights/metrics.ts";
import { storeDailyMetrics } from "./daily-metrics.ts";
import { FACET_SOURCE, indexFindings } from "./finding-index.ts";
import { buildCallsSinceFilter, estimatedCallCount } from "./model-calls.ts";
import { isNotTrial } from "./trials.ts";

const PULL_BATCH_SIZE = 200;
const DAY_MS = 86_400_000;

export async function markPullUnaggregated(db: Db, pullId: number): Promise<void> {
  await db.update(pull).set({ isAggregated: false }).where(eq(pull.id, pullId));
}

/**
 * Recomputes each day on which a changed pull request had an iteration or a model call. Returns whether another
 * batch may remain.
 */
export function aggregateDailyMetrics(db: Db): Promise<boolean> {
  return db.transaction(async (tx) => {
    // Without the lock, a concurrent aggregation of the same day could overwrite newer results.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('tribunal figures'))`);
    const changedPullIds = tx
      .select({ id: pull.id })
      .from(pull)
      .where(not(pull.isAggregated))
      .orderBy(pull.id)
      .limit(PULL_BATCH_SIZE)
      .for("no key update", { skipLocked: true });
    const claimedPulls = await tx
      .update(pull)
      .set({ isAggregated: true })
      .where(inArray(pull.id, changedPullIds))
      .returning({ id: pull.id });
    if (claimedPulls.length === 0) return false;
    const pullIds = claimedPulls.map(({ id }) => id);
    // A finding can change without a sync, and a count must agree with the list that it links to.
    await indexFindings(tx, pullIds);

    const toUtcDaySql = (timestampColumn: Column): SQL =>
      sql`to_char(${timestampColumn} at time zone 'utc', 'YYYY-MM-DD')`;
    const repositoryDays = await tx
      .selectDistinct({
        repositoryId: pull.repositoryId,
        day: sql<string>`unnest(array_remove(array[${toUtcDaySql(iteration.createdAt)}, ${toUtcDaySql(modelCall.startedAt)}], null))`,
      })
      .from(iteration)
      .innerJoin(pull, eq(pull.id, iteration.pullId))
      .leftJoin(modelCall, eq(modelCall.iterationId, iteration.id))
      .where(inArray(pull.id, pullIds));
    for (const [repositoryId, rows] of Map.groupBy(repositoryDays, (row) => row.repositoryId)) {
      const metricsByDay = new Map<string, ReviewMetrics>();
      for (const { day } of rows)
        metricsByDay.set(day, await computeDayMetrics(tx, repositoryId, new Date(day)));
      await storeDailyMetrics(tx, repositoryId, metricsByDay);
    }
    return claimedPulls.length === PULL_BATCH_SIZE;
  });
}

/**
 * Computes the metrics of `repositoryId` for the day from `dayStart`. Trials count toward cost but not toward reviews.
 * Cost is attributed to the day of the model call, as for spending limits.
 */
async function computeDayMetrics(db: Db, repositoryId: number, dayStart: Date): Promise<ReviewMetrics> {
  const { verdict, decision, carriedOver, createdAt, endedAt } = iteration;
  const dayEnd = new Date(dayStart.getTime() + DAY_MS);
  const whereRepository = eq(pull.repositoryId, repositoryId);
  const whereDay = and(whereRepository, gte(createdAt, dayStart), lt(createdAt, dayEnd));
  const pullJoinCondition = eq(pull.id, iteration.pullId);
  const iterations = await db
    .select({
      verdict,
      decision,
      carriedOver,
      durationSeconds: sql`coalesce(extract(epoch from ${endedAt} - ${createdAt}), 0)`.mapWith(Number),
    })
    .from(iteration)
    .innerJoin(pull, pullJoinCondition)
    .where(and(whereDay, isNotTrial));
  const findings = await db
    .select(FACET_SOURCE)
    .from(iteration)
    .innerJoin(pull, pullJoinCondition)
    .innerJoin(finding, and(eq(finding.pullId, pull.id), eq(finding.raisedIn, iteration.id)))
    .where(and(whereDay, isNotTrial));
  const [costRow] = await db
    .select({ cost: sql`coalesce(sum(${modelCall.cost}), 0)`.mapWith(Number), estimatedCallCount })
    .from(iteration)
    .innerJoin(pull, pullJoinCondition)
    .innerJoin(modelCall, eq(modelCall.iterationId, iteration.id))
    .where(and(whereRepository, buildCallsSinceFilter(dayStart), lt(modelCall.startedAt, dayEnd)));
  return {
    ...computeMetrics(iterations, findings, costRow?.cost ?? 0),
    estimatedCallCount: costRow?.estimatedCallCount,
  };
}
