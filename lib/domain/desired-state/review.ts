import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import { addMarker, buildFindingKey, findFindingThread } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { type ReviewStatus, resolveReviewEvent } from "#/lib/domain/pull/review-status.ts";
import { canDiscloseWithheldFinding } from "#/lib/domain/pull/withheld.ts";
import type { ReviewWrite } from "#/lib/domain/pull/write.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { getFeedbackResult } from "#/lib/domain/respond/reply-text.ts";
import { listRespondResults } from "#/lib/domain/respond/responses.ts";
import {
  buildDismissalKey,
  type DesiredWrite,
  findEffect,
  getPostedFindingNumbers,
  listSentReviews,
} from "./desired-write.ts";
import { isOmittedByOverride, needsHoldApproval } from "./review-hold.ts";
import {
  getCommandOptions,
  type ReviewContent,
  renderFindingEvent,
  renderInlineComment,
  renderReviewBody,
} from "./review-text.ts";

export type DesiredReview = DesiredWrite & {
  /** The effect status that prevents the review from being posted, if any. */
  blockedStatus: "held" | "rejected" | "refused" | null;
};

/** Returns the review to post for `reviewStatus`, or null if there is no unposted decision, finding or update. */
export function computeDesiredReview(pullState: PullState, reviewStatus: ReviewStatus): DesiredReview | null {
  const review = buildDesiredReview(pullState, reviewStatus, { shouldPostInline: true });
  // GitHub does not report which inline comment it rejected, so the retry moves all of them to the body.
  return review?.blockedStatus === "refused"
    ? buildDesiredReview(pullState, reviewStatus, { shouldPostInline: false })
    : review;
}

function buildDesiredReview(
  pullState: PullState,
  reviewStatus: ReviewStatus,
  { shouldPostInline }: { shouldPostInline: boolean },
): DesiredReview | null {
  const { snapshot, history, pull, policy } = pullState;
  const sentReviews = listSentReviews(history);
  const postedFindingNumbers = getPostedFindingNumbers(history);
  const newFindings = sortBySeverity(reviewStatus.openFindings)
    .filter(
      ({ number, severity }) => !postedFindingNumbers.has(number) && (severity !== "P2" || policy.inline_p2),
    )
    .filter((finding) => !isOmittedByOverride(finding, reviewStatus));
  const findingUpdates = listUnpostedUpdates(pullState, postedFindingNumbers);
  const { event, downgradeReason } = resolveReviewEvent(reviewStatus, pullState);
  const shouldStateDecision = newFindings.length > 0 || isDecisionNew(pullState, reviewStatus, event);
  if (!shouldStateDecision && findingUpdates.length === 0) return null;

  const inlineComments = newFindings
    .flatMap((finding) =>
      shouldPostInline && finding.anchor && finding.locatedAt === snapshot.head
        ? { finding, anchor: finding.anchor }
        : [],
    )
    .slice(0, policy.max_inline_comments);
  const bodyFindings = newFindings.filter((finding) =>
    inlineComments.every((comment) => comment.finding !== finding),
  );
  const decision = shouldStateDecision ? reviewStatus.decision : null;
  const { iteration, override } = reviewStatus;
  const baseReviewKey = [
    "review",
    iteration.number,
    sentReviews.length,
    decision ?? "replies",
    override?.id ?? [],
  ]
    .flat()
    .join(":");
  const key = shouldPostInline ? baseReviewKey : `${baseReviewKey}:plain`;
  const releaseAction = history.acts.find(
    ({ kind, detail }) => kind === "release" && detail.hold?.key === baseReviewKey,
  );

  const write: ReviewWrite = {
    kind: "review",
    head: snapshot.head,
    event: shouldStateDecision ? event : "COMMENT",
    body: addMarker(
      pull.nonce,
      key,
      renderReviewBody({
        reviewStatus,
        shouldStateDecision,
        downgradeReason,
        release: releaseAction ?? null,
        bodyFindings,
        findingUpdates: findingUpdates.map((update) => ({
          ...update,
          hasThread: shouldPostInline && update.hasThread,
        })),
      }),
    ),
    comments: inlineComments.map(({ finding, anchor }) => ({
      anchor,
      body: addMarker(
        pull.nonce,
        buildFindingKey(finding.number),
        renderInlineComment(finding, getCommandOptions(pullState)),
      ),
    })),
    replies: findingUpdates.flatMap(({ finding, event }) => {
      const thread = findFindingThread(snapshot, pull.nonce, finding.number);
      return shouldPostInline && thread ? { threadId: thread.id, body: renderFindingEvent(event) } : [];
    }),
  };
  const reviewMetadata = {
    decision,
    baseKey: snapshot.baseKey,
    override: override?.id,
    findings: newFindings.map(({ number }) => number),
    events: [...findingUpdates.map(({ finding }) => finding), ...newFindings].flatMap(({ events }) =>
      events.map(({ id }) => id),
    ),
  };

  const storedEffect = findEffect(history, key);
  const isHeld =
    shouldStateDecision && needsHoldApproval(pullState, reviewStatus, baseReviewKey, newFindings);
  const blockedStatus =
    storedEffect?.status === "rejected" || storedEffect?.status === "refused"
      ? storedEffect.status
      : isHeld
        ? "held"
        : null;
  return { key, write, reviewMetadata, isHeld, blockedStatus };
}

/** Returns the latest event of each finding in `postedFindingNumbers`, unless that event has been posted. */
function listUnpostedUpdates(
  pullState: PullState,
  postedFindingNumbers: Set<number>,
): ReviewContent["findingUpdates"] {
  const { snapshot, history, pull } = pullState;
  const postedEventIds = new Set(
    listSentReviews(history).flatMap(({ reviewMetadata }) => reviewMetadata.events),
  );
  const rejectedEventIds = new Set(
    history.effects.flatMap(
      ({ status, reviewMetadata }) => (status === "rejected" && reviewMetadata?.events) || [],
    ),
  );
  return history.findings.flatMap((finding) => {
    const event = finding.events.at(-1);
    const thread = findFindingThread(snapshot, pull.nonce, finding.number);
    if (!event || postedEventIds.has(event.id) || !postedFindingNumbers.has(finding.number)) return [];
    // Rejecting a review also rejects the panel's replies in it. An event caused by a user is still posted.
    if (rejectedEventIds.has(event.id) && event.actorId === null) return [];
    if (event.kind === "fixed" && thread && hasFixReply(thread.id, finding, pullState)) return [];
    const iteration = history.iterations.find(({ id }) => id === event.iterationId);
    const text = iteration && canDiscloseWithheldFinding(history, iteration, event.text) ? "" : event.text;
    return { finding, event: { ...event, text }, hasThread: thread !== undefined };
  });
}

/**
 * Whether a respond iteration already replied in thread `threadId` with the fix commit. A confirming recheck then only
 * resolves the thread.
 */
function hasFixReply(threadId: string, { events }: TrackedFinding, pullState: PullState): boolean {
  const previousIterationId = events.at(-2)?.iterationId ?? 0;
  return listRespondResults(pullState).some(
    ({ iteration, itemResults, pushStatus }) =>
      iteration.id > previousIterationId &&
      itemResults.some(
        (itemResult) =>
          itemResult.feedbackItem.threadId === threadId &&
          getFeedbackResult(itemResult, pushStatus) === "fixed",
      ),
  );
}

function isDecisionNew(
  { snapshot, history, policy }: PullState,
  { verdict, decision, override }: ReviewStatus,
  event: ReviewWrite["event"],
): boolean {
  const lastReview = listSentReviews(history).findLast(
    ({ reviewMetadata }) => reviewMetadata.decision !== null,
  );
  if (override && lastReview?.reviewMetadata.override !== override.id) return true;
  if (verdict === "INCOMPLETE") return false;
  // In `advise` mode this review would only repeat the summary, unless a hold or a notification depends on it.
  const isSummarySufficient =
    policy.mode === "advise" && policy.hold.length === 0 && policy.notify.length === 0;
  if (!lastReview && decision === "APPROVE" && isSummarySufficient) return false;
  // After an override expires, the computed decision is posted so that it is not attributed to the user.
  if (!override && lastReview?.reviewMetadata.override !== undefined) return true;
  if (
    lastReview?.write.kind !== "review" ||
    lastReview.reviewMetadata.decision !== decision ||
    lastReview.write.event !== event
  )
    return true;
  // Repost a review that the App dismissed, now that its decision applies again. A user's dismissal is kept.
  if (findEffect(history, buildDismissalKey(lastReview.githubId))?.status === "sent") return true;
  const isHeadSpecific = event === "APPROVE" || policy.hold.includes(decision);
  return (
    isHeadSpecific &&
    (lastReview.write.head !== snapshot.head || lastReview.reviewMetadata.baseKey !== snapshot.baseKey)
  );
}
