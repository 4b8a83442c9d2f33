import { count, eq, getTableColumns, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { estimatedCallCount, isSameStage } from "#/db/queries/model-calls.ts";
import { iteration, modelCall, stage } from "#/db/schema/index.ts";
import type { ReviewSpending } from "#/lib/domain/report/report.ts";

/** `cost` is in micro-dollars, so that sums are exact. */
export type ModelUsageTotals = Omit<ReviewSpending, "dollars"> & { cost: number; estimatedCallCount: number };

export type StageUsage = typeof stage.$inferSelect & ModelUsageTotals;

/** Loads the stages of `pullId` in start order, each with the summed usage of its model calls. */
export function loadStageUsage(db: Db, pullId: number): Promise<StageUsage[]> {
  const sumColumn = (expression: SQLWrapper) => sql`coalesce(sum(${expression}), 0)`.mapWith(Number);
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, cost } = modelCall;
  return db
    .select({
      ...getTableColumns(stage),
      calls: count(modelCall.id),
      inputTokens: sumColumn(sql`${inputTokens} + ${cacheReadTokens} + ${cacheWriteTokens}`),
      cachedTokens: sumColumn(cacheReadTokens),
      outputTokens: sumColumn(outputTokens),
      cost: sumColumn(cost),
      estimatedCallCount,
    })
    .from(stage)
    .innerJoin(iteration, eq(iteration.id, stage.iterationId))
    .leftJoin(modelCall, isSameStage)
    .where(eq(iteration.pullId, pullId))
    .groupBy(stage.iterationId, stage.part, stage.role, stage.task)
    .orderBy(stage.startedAt, stage.part, stage.role, stage.task);
}
