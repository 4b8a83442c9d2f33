import { type Column, eq, getTableColumns, inArray, type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Db } from "#/db/database.ts";
import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import {
  connectionEvent,
  dailyMetrics,
  delivery,
  effect,
  finding,
  findingEvent,
  iteration,
  lesson,
  lessonEvent,
  modelCall,
  notification,
  policyVersion,
  pull,
  pullAction,
  stage,
} from "#/db/schema/index.ts";

const TOKENS_PER_SECOND = 30;

/** The age in hours of each closed pull request, newest first. The last is in the previous period of Insights. */
const CLOSED_PULL_AGES_HOURS = [20, 27, 52, 75, 77, 146, 170, 173, 240, 318, 321, 410, 800];

/**
 * Distributes the timestamps of `closedPullIds` and `openPullIds`, which were generated within seconds, over the past
 * weeks and gives each model call a realistic duration, so that lists and charts look as they do in production.
 */
export async function shiftPullHistory(
  db: Db,
  { closedPullIds, openPullIds }: { closedPullIds: number[]; openPullIds: number[] },
) {
  for (const [index, pullId] of closedPullIds.toReversed().entries())
    await shiftPullTimestamps(db, pullId, CLOSED_PULL_AGES_HOURS[index]);
  for (const pullId of openPullIds) await shiftPullTimestamps(db, pullId, 0.1);
  await db.delete(dailyMetrics);
  await db.update(pull).set({ isAggregated: false });
  await aggregateDailyMetrics(db);
}

/** Moves the timestamps of existing policies and lessons to before the oldest pull request. */
export async function shiftSettingsHistory(db: Db) {
  for (const table of [policyVersion, connectionEvent, lessonEvent])
    await db.update(table).set({ createdAt: sql`${table.createdAt} - interval '35 days'` });
}

/** Shifts every timestamp of `pullId` back by `ageHours`, and then forward by the duration of earlier model calls. */
async function shiftPullTimestamps(db: Db, pullId: number, ageHours: number) {
  const iterationIds = db.select({ id: iteration.id }).from(iteration).where(eq(iteration.pullId, pullId));
  const findingIds = db.select({ id: finding.id }).from(finding).where(eq(finding.pullId, pullId));
  const lessonIds = db.select({ id: lesson.id }).from(lesson).where(eq(lesson.pullId, pullId));
  const tableFilters: [PgTable, SQL][] = [
    [pull, eq(pull.id, pullId)],
    [findingEvent, inArray(findingEvent.findingId, findingIds)],
    [lessonEvent, inArray(lessonEvent.lessonId, lessonIds)],
    [stage, inArray(stage.iterationId, iterationIds)],
    ...[iteration, pullAction, effect, delivery, notification].map((table) => [
      table,
      eq(table.pullId, pullId),
    ]),
    // Updated last, because the other updates read its timestamps.
    [modelCall, inArray(modelCall.iterationId, iterationIds)],
  ];
  const buildShiftedTimestamp = (timestampColumn: Column) => sql`${timestampColumn} + interval '1 second' * (
    select coalesce(sum(2 + call.output_tokens / ${TOKENS_PER_SECOND}::float), 0) - ${ageHours * 3600}::float
    from model_call call where call.iteration_id in ${iterationIds} and call.ended_at <= ${timestampColumn})`;
  for (const [table, rowFilter] of tableFilters) {
    const timestampColumns = Object.entries(getTableColumns(table)).filter(
      ([, { dataType }]) => dataType === "date",
    );
    const shiftedTimestampsByColumn = Object.fromEntries(
      timestampColumns.map(([name, column]) => [name, buildShiftedTimestamp(column)]),
    );
    await db.update(table).set(shiftedTimestampsByColumn).where(rowFilter);
  }
}
