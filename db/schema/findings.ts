import { index, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import type { CommentAnchor } from "#/lib/domain/diff/anchor.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { Disposition, Finding, FindingStatus, Grading } from "#/lib/domain/findings/finding.ts";
import type { HoldStatus } from "#/lib/domain/findings/hold.ts";
import type { FindingProgress } from "#/lib/domain/findings/lifecycle.ts";
import type { FindingComment } from "#/lib/domain/findings/reactions.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import { createBigintColumn, createCreatedAtColumn, createIdentityColumn } from "./columns.ts";
import { createIterationIdColumn } from "./iterations.ts";
import { createPullIdColumn } from "./pulls.ts";

/**
 * Every finding that the panel raised, including dropped ones. `judgedIn` is the id of the last iteration in which the
 * panel assessed the finding.
 */
export const finding = pgTable(
  "finding",
  {
    id: createIdentityColumn(),
    pullId: createPullIdColumn(),
    number: integer().notNull(),
    /** The id of the iteration that raised the finding. */
    raisedIn: createIterationIdColumn().notNull(),
    /** The finding as the panel reported it, before any edit. */
    original: jsonb().$type<Finding>().notNull(),
    grading: jsonb().$type<Grading>(),
    textEdits: jsonb().$type<Partial<Pick<Finding, "title" | "claim" | "fix">>>(),
    holdStatus: text().$type<HoldStatus>(),
    status: text().$type<FindingStatus | Exclude<Disposition, "kept">>().notNull(),
    severity: text().$type<Severity>().notNull(),
    progress: jsonb().$type<Omit<FindingProgress, "status">>().notNull(),
    judgedIn: createIterationIdColumn().notNull(),
    /** The commit SHA that `location` refers to. */
    locatedAt: text().notNull(),
    location: jsonb().$type<CodeLocation>().notNull(),
    anchor: jsonb().$type<CommentAnchor>(),
    comment: jsonb().$type<FindingComment>(),
  },
  (table) => [unique().on(table.pullId, table.number)],
);

/** Append-only log of changes to a finding, with the actor and the reason. */
export const findingEvent = pgTable(
  "finding_event",
  {
    id: createIdentityColumn(),
    findingId: createBigintColumn()
      .notNull()
      .references(() => finding.id),
    iterationId: createIterationIdColumn(),
    actor: text().notNull(),
    actorId: createBigintColumn(),
    kind: text()
      .$type<Exclude<FindingStatus, "open"> | "upheld" | "contested" | "reopened" | "raised" | "regraded">()
      .notNull(),
    text: text().notNull(),
    severity: text().$type<Severity>(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.findingId)],
);
