import { and, count, eq, gte, inArray, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { iteration, modelCall, pull } from "#/db/schema/index.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import { buildCallsSinceFilter } from "./model-calls.ts";

/** Counts by status the iterations that are active or were created in the last day. */
export function loadIterationCounts(db: Db): Promise<{ status: string; iterationCount: number }[]> {
  const isRecent = gte(iteration.createdAt, sql`now() - interval '1 day'`);
  return db
    .select({ status: iteration.status, iterationCount: count() })
    .from(iteration)
    .where(or(inArray(iteration.status, ACTIVE_STATUSES), isRecent))
    .groupBy(iteration.status);
}

/** Returns the total cost of the current UTC month, in micro-dollars. */
export async function loadInstanceMonthCost(db: Db): Promise<number> {
  const [row] = await db
    .select({ totalMicroDollars: sql`sum(${modelCall.cost})`.mapWith(Number) })
    .from(modelCall)
    .where(buildCallsSinceFilter(sql`date_trunc('month', now(), 'UTC')`));
  return row?.totalMicroDollars ?? 0;
}

export async function countPullsNeedingAttention(db: Db): Promise<number> {
  return db.$count(pull, and(sql`${pull.attentionReasons} <> '[]'`, eq(pull.state, "open")));
}
