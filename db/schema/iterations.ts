import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import type { ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import type { Decision, Verdict } from "#/lib/domain/findings/decision.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type {
  InputSnapshot,
  IterationOutcome,
  IterationStatus,
  IterationTriggers,
} from "#/lib/domain/records/iteration.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";
import { createPullIdColumn } from "./pulls.ts";
import { account } from "./repositories.ts";

export const iteration = pgTable(
  "iteration",
  {
    id: createIdentityColumn(),
    pullId: createPullIdColumn(),
    number: integer().notNull(),
    kind: text().$type<"review" | "respond">().notNull(),
    status: text().$type<IterationStatus>().notNull().default("queued"),
    reason: text(),
    head: text().notNull(),
    baseRef: text().notNull(),
    baseKey: text().notNull(),
    triggers: jsonb().$type<IterationTriggers>().notNull(),
    inputSnapshot: jsonb().$type<InputSnapshot>().notNull(),
    policy: jsonb().$type<Policy>().notNull(),
    brief: text(),
    coverage: jsonb().$type<ReviewCoverage>(),
    /** The cost estimated before the first model call, in micro-dollars, for typical and for heavy token usage. */
    estimate: jsonb().$type<{ typical: number; heavy: number; extraCacheWrites?: number }>(),
    outcome: jsonb().$type<IterationOutcome>(),
    commits: jsonb().$type<FixCommit[]>().notNull().default([]),
    /** Whether the iteration had no new code and no disputed finding to review. */
    carriedOver: boolean().notNull().default(false),
    verdict: text().$type<Verdict>(),
    decision: text().$type<Decision>(),
    fencingToken: integer().notNull().default(0),
    errorCount: integer().notNull().default(0),
    createdAt: createCreatedAtColumn(),
    dueAt: createTimestampColumn().notNull(),
    startedAt: createTimestampColumn(),
    endedAt: createTimestampColumn(),
    recoveredAt: createTimestampColumn(),
    transcriptExpiredAt: createTimestampColumn(),
  },
  (table) => [unique().on(table.pullId, table.number), index().on(table.status), index().on(table.createdAt)],
);

export const createIterationIdColumn = () => createBigintColumn().references(() => iteration.id);

const createStageKeyColumns = () => ({
  iterationId: createIterationIdColumn().notNull(),
  part: integer().notNull(),
  role: text().notNull(),
  task: text().notNull(),
});

export const stage = pgTable(
  "stage",
  {
    ...createStageKeyColumns(),
    status: text().$type<"running" | "done" | "skipped" | "failed" | "stopped">().notNull(),
    /** The stage's result, one item per line, or the reason for its failure or skip. */
    lines: jsonb().$type<string[]>().notNull(),
    startedAt: createCreatedAtColumn(),
    endedAt: createTimestampColumn(),
  },
  (table) => [primaryKey({ columns: [table.iterationId, table.part, table.role, table.task] })],
);

/** The cost ledger, and the stored responses that a resumed iteration replays. Amounts are micro-dollars. */
export const modelCall = pgTable(
  "model_call",
  {
    id: createIdentityColumn(),
    ...createStageKeyColumns(),
    accountId: createBigintColumn()
      .notNull()
      .references(() => account.id),
    attempt: integer().notNull(),
    turn: integer().notNull(),
    model: text().notNull(),
    requestDigest: text().notNull(),
    /** The input that this turn appended to the conversation: the task, tool results or a correction. */
    prompt: text().notNull(),
    /** The response as verbatim JSON, because thinking blocks are signed. */
    answer: text(),
    error: text(),
    inputTokens: integer().notNull().default(0),
    cacheReadTokens: integer().notNull().default(0),
    cacheWriteTokens: integer().notNull().default(0),
    outputTokens: integer().notNull().default(0),
    reserved: createBigintColumn().notNull(),
    cost: createBigintColumn().notNull().default(0),
    startedAt: createTimestampColumn().notNull(),
    /** While `endedAt` is null, the `reserved` amount counts against the spending limits. */
    endedAt: createTimestampColumn(),
  },
  (table) => [
    index().on(table.iterationId),
    // Covering index for the monthly sum that precedes every call, so that the large transcript rows are not read.
    index("model_call_month_index").on(
      table.accountId,
      table.startedAt,
      table.endedAt,
      table.cost,
      table.reserved,
    ),
  ],
);
