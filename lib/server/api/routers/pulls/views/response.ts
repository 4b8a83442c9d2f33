import * as z from "zod";
import { findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { IterationSummary, PullHistory } from "#/lib/domain/records/pull-history.ts";
import { COMMENT_KINDS } from "#/lib/domain/respond/feedback.ts";
import { getFeedbackResult, renderFeedbackReply } from "#/lib/domain/respond/reply-text.ts";
import { buildResponseEffectKeys, computePushStatus } from "#/lib/domain/respond/responses.ts";
import { locationResponseSchema } from "./finding.ts";

const commitResponseSchema = z.object({
  message: z.string(),
  paths: z.array(z.string()),
  sha: z.string().nullable().describe("The commit SHA. Null unless the commit was pushed."),
});

const respondCommentResponseSchema = z.object({
  key: z.string(),
  kind: z.enum(["comment", "order", "ci"]).describe("A comment, a `fix` command or a failed CI run."),
  author: z.string(),
  body: z.string(),
  url: z.string(),
  location: locationResponseSchema.nullable(),
  answer: z
    .object({
      appraisal: z
        .object({
          kind: z.enum(COMMENT_KINDS),
          holds: z.boolean(), // Whether the comment's claim about the code is true.
          gainPercent: z.number(),
          benefit: z.number(),
          effort: z.number(),
          isProjectStandard: z.boolean(),
          isTrivial: z.boolean(),
          reasoning: z.string(),
        })
        .nullable(),
      action: z.enum(["FIX", "DISCUSS", "ASK", "ACKNOWLEDGE", "IGNORE"]).nullable(),
      yielded: z.boolean().describe("Whether Tribunal made the requested change although it disagreed."),
      reply: z.string().describe("The model's draft, which may not have been posted."),
      failure: z.string().nullable(),
      commitIndex: z.int().nullable().describe("An index into the response's `commits`."),
      offeredDiff: z.string().nullable().describe("The suggested diff, if Tribunal cannot push the fix."),
    })
    .nullable(),
  postedReply: z.string().nullable().describe("The reply on GitHub, as Markdown. Null if none was posted."),
});

export const respondResultResponseSchema = z.object({
  iteration: z.int(),
  comments: z.array(respondCommentResponseSchema),
  commits: z.array(commitResponseSchema),
  push: z
    .enum(["held", "pending", "sent", "stale", "rejected", "refused"])
    .nullable()
    .describe("The push status of the commits. Null if there are none."),
});

export type RespondResultResponse = z.infer<typeof respondResultResponseSchema>;
export type RespondCommentResponse = z.infer<typeof respondCommentResponseSchema>;

export function toRespondResultResponse(
  iteration: IterationSummary,
  history: PullHistory,
  pull: Pick<PullRow, "head">,
): RespondResultResponse {
  const effectKeys = buildResponseEffectKeys(iteration);
  const [commitEffect, pushEffect] = [effectKeys.commits, effectKeys.push].map((key) =>
    findEffect(history, key),
  );
  // Created commits are on no branch until `pushEffect` is sent.
  const pushEffectStatus =
    pushEffect?.status ?? (!commitEffect || commitEffect.status === "sent" ? "pending" : commitEffect.status);
  const pushStatus = computePushStatus(iteration, {
    history,
    snapshot: pull,
    policy: iteration.policy,
  });
  const areRepliesSent = [effectKeys.replies, effectKeys.plainReplies].some(
    (key) => findEffect(history, key)?.status === "sent",
  );
  return {
    iteration: iteration.number,
    comments: iteration.triggers.asks.map((feedbackItem) => {
      const row = history.feedback.find(
        (feedbackRow) => feedbackRow.iterationId === iteration.id && feedbackRow.key === feedbackItem.key,
      );
      const resultItem = { feedbackItem, answer: row ?? null };
      const isPosted = areRepliesSent && getFeedbackResult(resultItem, pushStatus) !== "ignored";
      return {
        ...feedbackItem,
        answer: row ? { ...row, offeredDiff: row.offer?.diff ?? null } : null,
        postedReply: isPosted
          ? renderFeedbackReply(resultItem, { iteration, pushStatus, itemResults: [resultItem] }, false)
          : null,
      };
    }),
    commits: iteration.commits.map(({ message, patches }, index) => ({
      message,
      paths: patches.map(({ path }) => path),
      sha: (pushEffectStatus === "sent" && commitEffect?.shas?.[index]) || null,
    })),
    push: iteration.commits.length > 0 ? pushEffectStatus : null,
  };
}
