import { listSentReviews } from "#/lib/domain/desired-state/desired-write.ts";
import type { PullEvaluation } from "#/lib/domain/desired-state/evaluation.ts";
import { formatFindingCounts } from "#/lib/domain/desired-state/review-text.ts";
import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import type { ChatEvent } from "#/lib/domain/policy/channels.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { redactWithheldFindings } from "#/lib/domain/pull/withheld.ts";
import { getFeedbackResult } from "#/lib/domain/respond/reply-text.ts";
import { areRepliesDelivered, listRespondResults } from "#/lib/domain/respond/responses.ts";
import { buildRespondedPayload, buildReviewPayload, type WebhookPayload } from "./payloads.ts";

/** An event for notification channels. `key` is its deduplication key. */
export type NotificationEvent = {
  key: string;
  /** The key under which release 0.1 stored this event. If it is stored, the event is not sent again. */
  legacyKey?: string;
  event: ChatEvent;
  detailLines: string[];
  buildPayload?: () => WebhookPayload;
};

/** Returns the events whose keys are not in `pull.notifiedEventKeys`. */
export function listNewNotificationEvents(
  pullState: PullState,
  evaluation: PullEvaluation,
): NotificationEvent[] {
  const { notifiedEventKeys } = pullState.pull;
  return listNotificationEvents(pullState, evaluation).filter(
    ({ key, legacyKey = key }) => !notifiedEventKeys.includes(key) && !notifiedEventKeys.includes(legacyKey),
  );
}

/** Derives all notification events from `pullState.history`. */
function listNotificationEvents(
  pullState: PullState,
  { attentionReasons, reviewStatus }: PullEvaluation,
): NotificationEvent[] {
  const { history, snapshot } = pullState;
  const { author, headRef, baseRef, head, mergedBy } = snapshot;
  const formatAuthors = (messages: { author: string }[]): string =>
    [...new Set(messages.map((message) => message.author))].join(", ");

  return [
    ...history.iterations.map(
      ({ number, triggers }): NotificationEvent =>
        triggers.trigger === "reply"
          ? {
              key: `started:${number}`,
              event: "author_replied",
              detailLines: [`${formatAuthors(triggers.messages)} replied. Iteration ${number} begins.`],
            }
          : {
              key: `started:${number}`,
              event: "review_started",
              detailLines: [`By ${author.login}, ${headRef} → ${baseRef}. Iteration ${number}.`],
            },
    ),
    ...listSentReviews(history).flatMap((effect): NotificationEvent[] => {
      const { decision } = effect.reviewMetadata;
      const detailLines = [
        [decision, reviewStatus && formatFindingCounts(reviewStatus.openFindings)]
          .filter(Boolean)
          .join(" · "),
      ];
      return decision
        ? [
            {
              key: effect.key,
              event: "review_posted",
              detailLines,
              buildPayload: () => buildReviewPayload(redactWithheldFindings(pullState), effect, decision),
            },
          ]
        : [];
    }),
    ...history.respondIterations.flatMap(({ triggers }): NotificationEvent[] => {
      const comments = triggers.asks.filter(({ kind }) => kind === "comment");
      const detailLines = [
        `${formatCountWithNoun(comments.length, "comment")} from ${formatAuthors(comments)}.`,
      ];
      return comments[0]
        ? [{ key: `received:${comments[0].key}`, event: "review_received", detailLines }]
        : [];
    }),
    ...listRespondResults(pullState).flatMap((respondResult): NotificationEvent[] => {
      const feedbackResults = respondResult.itemResults
        .map((itemResult) => getFeedbackResult(itemResult, respondResult.pushStatus))
        .filter((feedbackResult) => feedbackResult !== "ignored");
      if (feedbackResults.length === 0 || !areRepliesDelivered(respondResult, pullState)) return [];
      const detailLines = [
        `${formatCountWithNoun(feedbackResults.length, "comment")} answered, ${feedbackResults.filter((feedbackResult) => feedbackResult === "fixed").length} fixed.`,
      ];
      return [
        {
          key: `responded:${respondResult.iteration.number}`,
          event: "responded",
          detailLines,
          buildPayload: () => buildRespondedPayload(pullState, respondResult),
        },
      ];
    }),
    ...history.acts
      .filter(({ kind }) => kind === "approve")
      .map(
        ({ source, actor }): NotificationEvent => ({
          key: source,
          event: "approved",
          detailLines: [`By ${actor}.`],
        }),
      ),
    ...(snapshot.state === "merged" && history.iterations.length > 0
      ? [{ key: "merged", event: "merged" as const, detailLines: [`By ${mergedBy}, into ${baseRef}.`] }]
      : []),
    ...attentionReasons.map(
      ({ code, text }): NotificationEvent => ({
        key: `attention:${head}:${code}`,
        legacyKey: `attention:${head}:${text.slice(0, 80).toWellFormed()}`,
        event: "needs_a_person",
        detailLines: [text],
      }),
    ),
  ];
}
