import { boolean, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import type { FeedbackAction, FeedbackAssessment, SuggestedPatch } from "#/lib/domain/respond/feedback.ts";
import { createIdentityColumn } from "./columns.ts";
import { createIterationIdColumn } from "./iterations.ts";
import { createPullIdColumn } from "./pulls.ts";

/** The response to one comment, `fix` command or failed build. The request is in the iteration's `triggers`. */
export const feedback = pgTable(
  "feedback",
  {
    id: createIdentityColumn(),
    pullId: createPullIdColumn(),
    iterationId: createIterationIdColumn().notNull(),
    key: text().notNull(),
    /** The model's assessment of the comment. */
    appraisal: jsonb().$type<FeedbackAssessment>(),
    action: text().$type<FeedbackAction>(),
    /** Whether Tribunal made the requested change although it disagreed. */
    yielded: boolean().notNull(),
    reply: text().notNull(),
    failure: text(),
    commitIndex: integer(),
    /** The patch that is suggested if Tribunal cannot push. */
    offer: jsonb().$type<SuggestedPatch>(),
  },
  (table) => [unique().on(table.pullId, table.iterationId, table.key)],
);
