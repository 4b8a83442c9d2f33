import { and, eq, gte, inArray, or, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Db } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { iteration, modelCall } from "#/db/schema/index.ts";
import { buildPullCallsFilter } from "./model-calls.ts";

/** Amounts in micro-dollars. `reservedMicroDollars` is the maximum that unfinished calls can still add to `spentMicroDollars`. */
export type SpendingTotals = { spentMicroDollars: number; reservedMicroDollars: number };

/** For a continuation, includes the stopped iterations with the same `allowanceId`, so that an allowance is spent once. */
export const sumIterationSpending = defineSpendingSum(
  (db, { iterationId }: Placeholders<{ iterationId: number }>) => {
    const relatedIteration = alias(iteration, "other");
    const hasSameAllowance = sql`${relatedIteration.triggers} -> 'allowanceId' = ${iteration.triggers} -> 'allowanceId'`;
    const iterationIds = db
      .select({ id: relatedIteration.id })
      .from(iteration)
      .innerJoin(relatedIteration, eq(relatedIteration.pullId, iteration.pullId))
      .where(and(eq(iteration.id, iterationId), or(eq(relatedIteration.id, iterationId), hasSameAllowance)));
    return inArray(modelCall.iterationId, iterationIds);
  },
);

/** Excludes continuations, and calls that another account paid for before a transfer. */
export const sumPullSpending = defineSpendingSum(
  (db, { pullId, accountId }: Placeholders<{ pullId: number; accountId: number }>) => {
    const isOrdinaryIteration = sql`${iteration.triggers} -> 'allowedUsd' is null`;
    return and(buildPullCallsFilter(db, pullId, isOrdinaryIteration), eq(modelCall.accountId, accountId));
  },
);

export const sumAccountSpending = defineSpendingSum(
  (_db, { accountId, periodStart }: Placeholders<{ accountId: number; periodStart: Date }>) =>
    and(
      eq(modelCall.accountId, accountId),
      gte(modelCall.startedAt, sql.param(periodStart, modelCall.startedAt)),
    ),
);

/** Returns a function that sums the model calls that match the filter of `buildFilter`. */
function defineSpendingSum<Values extends object>(
  buildFilter: (db: Db, placeholders: Placeholders<Values>) => SQL | undefined,
): (db: Db, values: Values) => Promise<SpendingTotals> {
  const { cost, reserved: reservedCost, endedAt } = modelCall;
  const selectTotals = defineQuery((db, placeholders: Placeholders<Values>) =>
    db
      .select({
        spentMicroDollars: sql`coalesce(sum(${cost}), 0)`.mapWith(Number),
        reservedMicroDollars:
          sql`coalesce(sum(${reservedCost} - ${cost}) filter (where ${endedAt} is null), 0)`.mapWith(Number),
      })
      .from(modelCall)
      .where(buildFilter(db, placeholders)),
  );
  return async (db, values) =>
    (await selectTotals(db, values))[0] ?? { spentMicroDollars: 0, reservedMicroDollars: 0 };
}
