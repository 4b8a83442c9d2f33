import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import type { Decision } from "#/lib/domain/findings/decision.ts";
import { countBySeverity } from "#/lib/domain/findings/severity.ts";
import { stripMarker } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { isFinished } from "#/lib/domain/pull/review-status.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { getFeedbackResult, renderFeedbackReply } from "#/lib/domain/respond/reply-text.ts";
import type { RespondResult } from "#/lib/domain/respond/responses.ts";

export const WEBHOOK_EVENTS = ["github_review_generated", "github_review_responded"] as const;

export type WebhookPayload = { event: (typeof WEBHOOK_EVENTS)[number] } & Record<string, unknown>;

// Tribunal has already posted the content, which is under `posted`. `actions_requested` is empty, so a consumer that
// executes it posts no duplicates.
const EMPTY_CHAT_ACTION = { send_notification: false, message: "" };

export function buildReviewPayload(
  { snapshot, history }: PullState,
  { write }: EffectRow,
  decision: Decision,
): WebhookPayload {
  const iteration = history.iterations.findLast(isFinished);
  const files = iteration?.outcome?.scope?.files ?? [];
  const openFindings = history.findings.filter(({ status }) => status === "open");
  const { P0, P1, P2 } = countBySeverity(openFindings);
  const sumLines = (changeKind: "additions" | "deletions"): number =>
    files.reduce((lineCount, file) => lineCount + file[changeKind], 0);
  return {
    event: "github_review_generated",
    mode: "review",
    iteration: iteration?.number,
    pr: {
      number: snapshot.number,
      url: snapshot.url,
      author: snapshot.author.login,
      branch: snapshot.headRef,
    },
    review: {
      decision,
      files_reviewed: files.filter(({ read }) => read).length,
      lines_changed: { additions: sumLines("additions"), deletions: sumLines("deletions") },
      comments: { total: openFindings.length, critical: P0, important: P1, nice_to_have: P2 },
      critical_issues: openFindings
        .filter(({ severity }) => severity === "P0")
        .map(toFindingContent)
        .map(({ location, title }) => ({
          file: location.path,
          line: location.start,
          issue: title,
          severity: "critical",
        })),
    },
    posted: write.kind === "review" && {
      review_state: write.event,
      review_body: stripMarker(write.body),
      inline_comments: write.comments.map(({ anchor, body }) => ({
        path: anchor.path,
        line: anchor.line,
        body: stripMarker(body),
      })),
    },
    actions_requested: {
      github: { create_review: false, review_state: decision, review_body: "", inline_comments: [] },
      mattermost: EMPTY_CHAT_ACTION,
    },
  };
}

export function buildRespondedPayload({ snapshot }: PullState, respondResult: RespondResult): WebhookPayload {
  const { iteration, pushStatus } = respondResult;
  const addressedItemResults = respondResult.itemResults.filter(
    (itemResult) => getFeedbackResult(itemResult, pushStatus) !== "ignored",
  );
  const countResults = (feedbackResult: string): number =>
    addressedItemResults.filter((itemResult) => getFeedbackResult(itemResult, pushStatus) === feedbackResult)
      .length;
  const shas = pushStatus.kind === "pushed" ? pushStatus.shas : [];
  return {
    event: "github_review_responded",
    mode: "respond",
    iteration: iteration.number,
    pr: {
      number: snapshot.number,
      url: snapshot.url,
      reviewer: addressedItemResults[0]?.feedbackItem.author,
    },
    response: {
      comments_addressed: addressedItemResults.length,
      commits_made: shas.length,
      fixes_applied: countResults("fixed"),
      discussions_opened: countResults("discussed"),
    },
    commits: iteration.commits.slice(0, shas.length).map(({ message, patches }, index) => ({
      sha: shas[index],
      message,
      files_changed: patches.map(({ path }) => path),
    })),
    posted: {
      replies: addressedItemResults.map((itemResult) => ({
        comment_url: itemResult.feedbackItem.url,
        body: renderFeedbackReply(itemResult, respondResult, false),
      })),
    },
    actions_requested: { github: { reply_to_comments: false, replies: [] }, mattermost: EMPTY_CHAT_ACTION },
  };
}
