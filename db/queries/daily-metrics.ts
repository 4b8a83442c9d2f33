import { isDeepStrictEqual } from "node:util";
import { and, desc, eq, gte, inArray, lt, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { dailyMetrics, repository } from "#/db/schema/index.ts";
import {
  computeMetricsDelta,
  createEmptyMetrics,
  type ReviewMetrics,
  sumMetrics,
} from "#/lib/domain/insights/metrics.ts";

type DailyMetricsRow = typeof dailyMetrics.$inferSelect;

const {
  day,
  toDate: cumulativeMetricsColumn,
  approved: approvedCountColumn,
  commented: commentedCountColumn,
  blocked: blockedCountColumn,
  incomplete: incompleteCountColumn,
  cost,
  durations,
} = dailyMetrics;

/** Replaces the days in `metricsByDay`, and updates the cumulative totals of all later days. */
export async function storeDailyMetrics(
  db: Db,
  repositoryId: number,
  metricsByDay: Map<string, ReviewMetrics>,
): Promise<void> {
  const [firstDay = ""] = [...metricsByDay.keys()].sort();
  const whereRepository = eq(dailyMetrics.repositoryId, repositoryId);
  const [[previousRow], laterRows] = await Promise.all([
    selectLatestTotal(db, and(whereRepository, lt(day, firstDay))),
    db
      .select({ day, toDate: cumulativeMetricsColumn })
      .from(dailyMetrics)
      .where(and(whereRepository, gte(day, firstDay))),
  ]);
  const storedTotalByDay = new Map(laterRows.map((row) => [row.day, row.toDate]));

  let previousStoredTotal = previousRow?.toDate ?? createEmptyMetrics();
  let cumulativeTotal = previousStoredTotal;
  const rows: DailyMetricsRow[] = [];
  for (const currentDay of [...new Set([...storedTotalByDay.keys(), ...metricsByDay.keys()])].sort()) {
    const storedTotal = storedTotalByDay.get(currentDay) ?? previousStoredTotal;
    const metrics = metricsByDay.get(currentDay) ?? computeMetricsDelta(previousStoredTotal, storedTotal);
    [previousStoredTotal, cumulativeTotal] = [storedTotal, sumMetrics([cumulativeTotal, metrics])];
    if (metricsByDay.has(currentDay) || !isDeepStrictEqual(cumulativeTotal, storedTotal))
      rows.push({ repositoryId, day: currentDay, toDate: cumulativeTotal, ...toChartColumns(metrics) });
  }

  const updatedColumns = Object.keys(toChartColumns(cumulativeTotal)).map((name) => [
    name,
    sql.raw(`excluded.${name}`),
  ]);
  await db
    .insert(dailyMetrics)
    .values(rows)
    .onConflictDoUpdate({
      target: [dailyMetrics.repositoryId, day],
      set: { toDate: sql`excluded.to_date`, ...Object.fromEntries(updatedColumns) },
    });
}

/**
 * Loads the total metrics of each of `repositoryIds` from `firstDay` (inclusive) to the optional `endDay` (exclusive).
 */
export async function loadRepositoryTotals(
  db: Db,
  repositoryIds: number[],
  firstDay: string,
  endDay?: string,
): Promise<Map<number, ReviewMetrics>> {
  const buildTotalSql = (exclusiveEndDay?: string) => {
    const condition = and(
      eq(dailyMetrics.repositoryId, repository.id),
      exclusiveEndDay ? lt(day, exclusiveEndDay) : undefined,
    );
    return sql`${selectLatestTotal(db, condition)}`.mapWith(
      cumulativeMetricsColumn,
    ) as SQL<ReviewMetrics | null>;
  };
  const rows = await db
    .select({ id: repository.id, startTotal: buildTotalSql(firstDay), endTotal: buildTotalSql(endDay) })
    .from(repository)
    .where(inArray(repository.id, repositoryIds));
  return new Map(
    rows.map(({ id, startTotal, endTotal }) => [
      id,
      computeMetricsDelta(startTotal ?? createEmptyMetrics(), endTotal ?? createEmptyMetrics()),
    ]),
  );
}

/**
 * Loads the review counts, durations and cost of each day from `firstDay`, summed over `repositoryIds`. Findings are
 * excluded.
 */
export async function loadDailyMetrics(
  db: Db,
  repositoryIds: number[],
  firstDay: string,
): Promise<Map<string, ReviewMetrics>> {
  const sumColumn = (column: SQLWrapper) => sql`sum(${column})`.mapWith(Number);
  const rows = await db
    .select({
      day,
      reviews: {
        APPROVE: sumColumn(approvedCountColumn),
        COMMENT: sumColumn(commentedCountColumn),
        REQUEST_CHANGES: sumColumn(blockedCountColumn),
        INCOMPLETE: sumColumn(incompleteCountColumn),
      },
      cost: sumColumn(cost),
      // The result has one bucket index per review for up to a year, and JSON is the fastest format to parse.
      buckets: sql<number[]>`('[' || replace(rtrim(string_agg(${durations}, '')), ' ', ',') || ']')::json`,
    })
    .from(dailyMetrics)
    .where(and(inArray(dailyMetrics.repositoryId, repositoryIds), gte(day, firstDay)))
    .groupBy(day);
  return new Map(
    rows.map(({ day, reviews: reviewCountByDecision, cost, buckets }) => {
      const metrics = { ...createEmptyMetrics(), reviews: reviewCountByDecision, cost };
      for (const bucket of buckets) metrics.durations[bucket] = (metrics.durations[bucket] ?? 0) + 1;
      return [day, metrics];
    }),
  );
}

function selectLatestTotal(db: Db, condition?: SQL): Promise<{ toDate: ReviewMetrics }[]> & SQLWrapper {
  return db
    .select({ toDate: cumulativeMetricsColumn })
    .from(dailyMetrics)
    .where(condition)
    .orderBy(desc(day))
    .limit(1);
}

function toChartColumns({
  reviews: reviewCountByDecision,
  cost,
  durations,
}: ReviewMetrics): Omit<DailyMetricsRow, "repositoryId" | "day" | "toDate"> {
  return {
    approved: reviewCountByDecision.APPROVE ?? 0,
    commented: reviewCountByDecision.COMMENT ?? 0,
    blocked: reviewCountByDecision.REQUEST_CHANGES ?? 0,
    incomplete: reviewCountByDecision.INCOMPLETE ?? 0,
    cost,
    durations: Object.entries(durations)
      .map(([bucket, reviewCount = 0]) => `${bucket} `.repeat(reviewCount))
      .join(""),
  };
}
