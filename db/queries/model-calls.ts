import { and, count, eq, gte, inArray, isNotNull, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { account, iteration, modelCall, stage } from "#/db/schema/index.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { buildCurrentRunFilter, type IterationRun } from "./iterations.ts";

/**
 * Matches the calls since `periodStart`. The filter lists all account ids, because `model_call_month_index` begins with
 * `account_id`.
 */
export function buildCallsSinceFilter(periodStart: Date | SQL): SQL {
  return sql`${modelCall.accountId} = any(array(select id from ${account})) and ${gte(modelCall.startedAt, periodStart)}`;
}

/** Counts the interrupted model calls, whose cost is estimated because they report no usage. */
export const estimatedCallCount = count(
  sql`case when ${modelCall.error} is not null and ${modelCall.cost} > 0 then 1 end`,
);

/** The join condition of `model_call` and `stage`. */
export const isSameStage = and(
  eq(stage.iterationId, modelCall.iterationId),
  eq(stage.part, modelCall.part),
  eq(stage.role, modelCall.role),
  eq(stage.task, modelCall.task),
);

export type ChargeColumns = Pick<
  typeof modelCall.$inferSelect,
  "inputTokens" | "cacheReadTokens" | "cacheWriteTokens" | "outputTokens" | "cost"
>;

export type NewModelCall = typeof modelCall.$inferInsert;

const insertCallRow = defineQuery((db, values: Placeholders<NewModelCall>) =>
  db.insert(modelCall).values(values).returning({ id: modelCall.id }),
);

export async function insertModelCall(tx: Tx, values: NewModelCall): Promise<number> {
  const [{ id }] = (await insertCallRow(tx, values)) as [{ id: number }];
  return id;
}

const updateUnfinishedCallRow = defineQuery(
  (db, { id, ...charge }: Placeholders<ChargeColumns & { id: number }>) =>
    db
      .update(modelCall)
      .set(charge)
      .where(and(eq(modelCall.id, id), isNull(modelCall.endedAt))),
);

/** Stores `charge` on the model call `id`, unless the call has ended. */
export async function updateModelCallCharge(db: Db, id: number, charge: ChargeColumns): Promise<void> {
  await updateUnfinishedCallRow(db, { ...charge, id });
}

type FinalCallColumns = ChargeColumns & { endedAt: Date; answer?: string; error?: string };

const finishCallRow = defineQuery(
  (
    db,
    {
      callId,
      id,
      fencingToken,
      answer: responseText,
      ...columns
    }: Placeholders<FinalCallColumns & IterationRun & { callId: number }>,
  ) => {
    const isCurrentRun = buildCurrentRunFilter({ id, fencingToken });
    const fencedResponse =
      responseText && sql`(select ${responseText}::text from ${iteration} where ${isCurrentRun})`;
    return db
      .update(modelCall)
      .set({ ...columns, answer: fencedResponse })
      .where(eq(modelCall.id, callId));
  },
);

/**
 * Stores `columns.answer` only if `fencingToken` is current. Otherwise a newer run has repeated the request, and a
 * replay could not tell which of two responses was used.
 */
export async function finishModelCall(
  db: Db,
  callId: number,
  { id, fencingToken }: IterationRun,
  columns: FinalCallColumns,
): Promise<void> {
  await finishCallRow(db, { ...columns, callId, id, fencingToken });
}

/** Releases the reservations of the unfinished calls of `pullId`. Each call retains its last recorded cost. */
export async function failUnfinishedModelCalls(
  db: Db,
  pullId: number,
  errorMessage: string,
  endedAt: Date,
): Promise<void> {
  await db
    .update(modelCall)
    .set({ endedAt, error: errorMessage })
    .where(and(buildPullCallsFilter(db, pullId), isNull(modelCall.endedAt)));
}

export function buildPullCallsFilter(db: Db, pullId: number | SQL, filter?: SQL): SQL {
  return inArray(
    modelCall.iterationId,
    db
      .select({ id: iteration.id })
      .from(iteration)
      .where(and(eq(iteration.pullId, pullId), filter)),
  );
}

/**
 * Loads the responses of iteration `id`, and those of unfinished attempts at `head`, except from stages that failed
 * permanently.
 */
export async function loadStoredResponses(
  db: Db,
  { id, pullId, head, triggers }: IterationRow,
): Promise<{ part: number; digest: string; answer: string | null }[]> {
  const wasInterrupted = sql`${iteration.outcome} -> 'failures' @> jsonb_build_array(
    jsonb_build_object('part', ${stage.part}, 'role', ${stage.role}, 'passing', true))`;
  const isInherited = and(
    eq(iteration.pullId, pullId),
    eq(iteration.head, head),
    inArray(iteration.status, ["incomplete", "stopped"]),
    or(ne(stage.status, "failed"), wasInterrupted),
  );
  return db
    .select({ part: modelCall.part, digest: modelCall.requestDigest, answer: modelCall.answer })
    .from(modelCall)
    .innerJoin(iteration, eq(iteration.id, modelCall.iterationId))
    .innerJoin(stage, isSameStage)
    .where(
      and(isNotNull(modelCall.answer), or(eq(iteration.id, id), triggers.full ? undefined : isInherited)),
    )
    .orderBy(modelCall.id);
}
