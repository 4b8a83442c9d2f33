import { sql } from "drizzle-orm";
import { boolean, customType, index, integer, jsonb, pgTable, text, unique, uuid } from "drizzle-orm/pg-core";
import type { Decision, Verdict } from "#/lib/domain/findings/decision.ts";
import type { MergeCondition } from "#/lib/domain/merge/conditions.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import type { DeliveryOutcomeCode } from "#/lib/domain/records/delivery.ts";
import type { ActionDetail, ActionKind, CommentOrigin, LabelEvent } from "#/lib/domain/records/pull.ts";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";
import { repository, trial } from "./repositories.ts";

/**
 * Chinese and Japanese have no spaces between words, so the search index treats each of these characters as a token.
 */
export const UNSPACED_CHARACTERS = String.raw`\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff20`;

const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

/**
 * A pull request, identified by `repositoryId` and `number`, because some webhooks contain no other identifier. The
 * columns that are copied from GitHub hold the values of the last sync.
 */
export const pull = pgTable(
  "pull",
  {
    id: createIdentityColumn(),
    repositoryId: createBigintColumn()
      .notNull()
      .references(() => repository.id),
    number: integer().notNull(),
    trialId: createBigintColumn().references(() => trial.id),
    /** For a trial row, the number of the pull request that it copies. */
    trialOf: integer(),
    /** The random part of this pull request's markers. */
    nonce: uuid().notNull().defaultRandom(),
    title: text(),
    author: text(),
    authorId: createBigintColumn(),
    state: text().$type<"open" | "closed" | "merged">().notNull().default("open"),
    isDraft: boolean(),
    head: text(),
    headRef: text(),
    base: text(),
    baseRef: text(),
    headSeenAt: createTimestampColumn(),
    /** The ids of the timeline events that existed when `head` was first seen. */
    eventsAtHead: jsonb().$type<string[]>().notNull().default([]),
    updatedAt: createTimestampColumn(),
    isAutoReviewable: boolean().notNull().default(false),
    verdict: text().$type<Verdict>(),
    decision: text().$type<Decision>(),
    attentionReasons: jsonb().$type<string[]>().notNull().default([]),
    check: jsonb().$type<CheckContent>(),
    mergeConditions: jsonb().$type<MergeCondition[]>(),
    isAwaitingCi: boolean().notNull().default(false),
    skippedCommentKeys: jsonb().$type<string[]>().notNull().default([]),
    notifiedEventKeys: jsonb().$type<string[]>().notNull().default([]),
    syncedAt: createTimestampColumn(),
    isAggregated: boolean().notNull().default(false),
    isMergedUnfixed: boolean().notNull().default(false),
    searchVector: tsvector().generatedAlwaysAs(
      sql`setweight(to_tsvector('simple', number::text), 'A') || to_tsvector('simple', regexp_replace(regexp_replace(coalesce(title, '') || ' ' || coalesce(author, ''), '[[:punct:]]', ' ', 'g'), '([${sql.raw(UNSPACED_CHARACTERS)}])', ' \\1 ', 'g'))`,
    ),
  },
  (table) => [
    unique().on(table.repositoryId, table.number),
    index().on(table.repositoryId, table.head),
    index().on(table.trialId),
    index("pull_uncounted_index").on(table.id).where(sql`not ${table.isAggregated}`),
    // Indexes for each filter of the pull request list, and for the inbox.
    index().on(table.updatedAt, table.id),
    index().on(table.repositoryId, table.updatedAt, table.id),
    index().on(table.state, table.updatedAt, table.id),
    index().on(table.decision, table.updatedAt, table.id),
    index().on(table.state, table.decision, table.updatedAt, table.id),
    index("pull_author_index").on(sql`lower(author)`, table.updatedAt, table.id),
    index("pull_merged_unfixed_index").on(table.updatedAt, table.id).where(sql`is_merged_unfixed`),
    index("pull_attention_index").on(table.id).where(sql`attention_reasons <> '[]'`),
    index().using("gin", table.searchVector).with({ fastupdate: false }),
  ],
);

export const createPullIdColumn = () =>
  createBigintColumn()
    .notNull()
    .references(() => pull.id);

export const delivery = pgTable(
  "delivery",
  {
    id: createIdentityColumn(),
    guid: text().notNull().unique(),
    event: text().notNull(),
    action: text(),
    /**
     * The ids and names from the webhook payload. Other fields are omitted, because free text could contain a secret.
     */
    payload: jsonb().notNull(),
    repositoryId: createBigintColumn().generatedAlwaysAs(sql`(payload #>> '{repository,id}')::bigint`),
    pullId: createBigintColumn().references(() => pull.id),
    labeling: jsonb().$type<LabelEvent>(),
    /** The result of processing. Null until its pull request has been synced. */
    outcome: text(),
    outcomeCode: text().$type<DeliveryOutcomeCode>(),
    /** The number of the iteration that the delivery started. */
    iterationNumber: integer(),
    receivedAt: createCreatedAtColumn(),
  },
  (table) => [
    index().on(table.pullId),
    index().on(table.receivedAt, table.id),
    index().on(table.repositoryId, table.receivedAt, table.id),
    index("delivery_unrouted_index").on(table.id).where(sql`pull_id is null and outcome is null`),
  ],
);

/**
 * Users' commands and overrides. The table also serves as the audit log. `findings` holds the numbers of the affected
 * findings.
 */
export const pullAction = pgTable(
  "act",
  {
    id: createIdentityColumn(),
    pullId: createPullIdColumn(),
    /** The idempotency key, such as `delivery:<guid>`. */
    source: text().notNull(),
    kind: text().$type<ActionKind>().notNull(),
    actor: text().notNull(),
    actorId: createBigintColumn(),
    head: text().notNull(),
    origin: jsonb().$type<CommentOrigin>(),
    response: text(),
    findings: jsonb().$type<number[]>().notNull().default([]),
    reason: text(),
    detail: jsonb().$type<ActionDetail>().notNull().default({}),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [
    unique().on(table.pullId, table.source),
    index().on(table.createdAt, table.id),
    index().on(table.kind, table.createdAt, table.id),
    index("act_actor_index").on(sql`lower(actor)`, table.createdAt, table.id),
  ],
);
