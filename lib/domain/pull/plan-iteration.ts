import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { IterationTriggers } from "#/lib/domain/records/iteration.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import { REVIEW_REQUEST_KINDS } from "#/lib/domain/records/pull.ts";
import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import { isMonthlyLimitFailure } from "#/lib/domain/report/report.ts";
import type { FeedbackItem } from "#/lib/domain/respond/feedback.ts";
import { isFeedbackAllowed } from "#/lib/domain/respond/ownership.ts";
import { listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import { isResponseInProgress, listRespondResults } from "#/lib/domain/respond/responses.ts";
import { isWithinReplyLimit, listPendingMessages, type PendingMessage } from "./messages.ts";
import {
  findActivePause,
  getExclusionReason,
  isAuthorTrusted,
  isAutoReviewable,
  isSkippedDraft,
  type PullState,
} from "./pull-state.ts";
import { findPendingRetry } from "./retry.ts";
import { findActiveIteration, findCurrentIteration, isAtHead } from "./review-status.ts";

export type IterationPlan = {
  stop: { iteration: IterationSummary; reason: string } | null;
  start: { triggers: IterationTriggers; dueAt: Date } | null;
};

export function planIteration(pullState: PullState): IterationPlan {
  const activeIteration = findActiveIteration(pullState.history);
  if (!activeIteration) return { stop: null, start: planIterationStart(pullState, null) };

  const reason = getStopReason(activeIteration, pullState);
  if (reason)
    return {
      stop: { iteration: activeIteration, reason },
      start: planIterationStart(pullState, activeIteration),
    };

  // New trigger items are merged into a queued iteration. Once it has started, they are deferred to the next one.
  const extendedStart =
    activeIteration.status === "queued" ? planIterationStart(pullState, activeIteration) : null;
  const countTriggerItems = ({ requests, messages, asks }: IterationTriggers): number =>
    requests.length + messages.length + asks.length;
  if (
    !extendedStart ||
    countTriggerItems(extendedStart.triggers) === countTriggerItems(activeIteration.triggers)
  )
    return { stop: null, start: null };
  return {
    stop: { iteration: activeIteration, reason: "New requests or comments arrived" },
    start: extendedStart,
  };
}

/** Returns the reason why no review of `pullState` starts automatically, or null if one does. */
export function getWaitingReason(pullState: PullState): string | null {
  if (pullState.inactiveReason) return `The repository is ${pullState.inactiveReason}`;
  if (isSkippedDraft(pullState)) return "This is a draft";
  if (!isAutoReviewable(pullState)) return "This was opened before the repository was connected";
  if (pullState.policy.trigger === "on-request") return "Reviews here start on request";
  return isAuthorTrusted(pullState) ? null : "The author has no write access";
}

function getStopReason(activeIteration: IterationSummary, pullState: PullState): string | null {
  const { snapshot, history } = pullState;
  if (snapshot.state !== "open") return "The pull request was closed";
  if (pullState.inactiveReason) return `The repository was ${pullState.inactiveReason}`;
  if (!isAtHead(activeIteration, pullState))
    return activeIteration.head === snapshot.head ? "The base changed" : "A newer commit was pushed";
  // A label is often added just after the pull request is opened, when its first review has already started.
  const isAutomatic = activeIteration.triggers.trigger === "change" && !findCurrentIteration(pullState);
  const exclusionReason = isAutomatic && getExclusionReason(pullState);
  if (exclusionReason) return exclusionReason;
  const respondStopReason =
    activeIteration.kind === "respond" && getRespondStopReason(activeIteration, pullState);
  if (respondStopReason) return respondStopReason;
  const pause = findActivePause(history);
  return pause && activeIteration.triggers.requests.every((id) => id < pause.id)
    ? `${pause.actor} paused it`
    : null;
}

/** A respond iteration whose `status` is `queued` stops if a comment in `triggers` was deleted, resolved or edited. */
function getRespondStopReason({ status, triggers }: IterationSummary, pullState: PullState): string | null {
  if (!isFeedbackAllowed(triggers.asks, pullState)) return "Responding was switched off";
  if (status !== "queued") return null;
  const pendingFeedbackItems = listPendingFeedback(pullState);
  const isUnchanged = (feedbackItem: FeedbackItem): boolean =>
    pendingFeedbackItems.some(
      ({ key, body }) =>
        key === feedbackItem.key && (body === feedbackItem.body || feedbackItem.body.includes(SECRET_MASK)),
    );
  return triggers.asks.every(isUnchanged) ? null : "A comment changed";
}

function planIterationStart(
  pullState: PullState,
  replacedIteration: IterationSummary | null,
): IterationPlan["start"] {
  const { snapshot, history, policy, now } = pullState;
  if (snapshot.state !== "open" || pullState.inactiveReason) return null;
  const remainingIterations = history.iterations.filter(
    (iteration) => iteration !== replacedIteration && iteration.status !== "stopped",
  );
  const requests = listPendingRequests(pullState, remainingIterations);
  const messages = listPendingMessages(pullState);
  const trigger =
    requests.length > 0 ? "request" : findAutomaticTrigger(pullState, remainingIterations, messages);
  if (!trigger) return planRespondIteration(pullState);

  const isReviewed = findCurrentIteration(pullState)?.status === "complete";
  const isFullReview = requests.some(
    ({ kind }) => kind === "full review" || (kind === "rerun" && isReviewed),
  );
  const continueAction = requests.findLast(({ kind, head }) => kind === "continue" && head === snapshot.head);
  // Debounce pushes and replies. An explicit request and the first review start immediately.
  const isImmediate = trigger === "request" || history.iterations.length === 0;
  return {
    triggers: {
      trigger,
      full: isFullReview,
      requests: requests.map(({ id }) => id),
      messages,
      asks: [],
      ...(continueAction && { allowedUsd: continueAction.detail.maxUsd, allowanceId: continueAction.id }),
    },
    dueAt: new Date(now.getTime() + (isImmediate ? 0 : policy.quiet_seconds * 1000)),
  };
}

/**
 * Plans a respond iteration for `pullState`. It runs only after any pending review, which updates finding locations,
 * and after the previous response is sent.
 */
function planRespondIteration(pullState: PullState): IterationPlan["start"] {
  const { history, policy, now } = pullState;
  if (
    findActivePause(history) ||
    listRespondResults(pullState).some((respondResult) => isResponseInProgress(respondResult, pullState))
  )
    return null;
  const feedbackItems = listPendingFeedback(pullState);
  if (feedbackItems.length === 0) return null;
  return {
    triggers: { trigger: "feedback", full: false, requests: [], messages: [], asks: feedbackItems },
    dueAt: new Date(now.getTime() + policy.quiet_seconds * 1000),
  };
}

/**
 * Returns the review requests that none of `iterations` has handled. A request does not cover later commits, so it
 * stays valid after a push only if the author is trusted.
 */
function listPendingRequests(pullState: PullState, iterations: IterationSummary[]): ActionRow[] {
  const handledRequestIds = new Set(iterations.flatMap(({ triggers }) => triggers.requests));
  const pauseActionId = findActivePause(pullState.history)?.id ?? 0;
  return pullState.history.acts
    .filter(({ kind }) => REVIEW_REQUEST_KINDS.includes(kind))
    .filter(
      ({ id, head }) =>
        !handledRequestIds.has(id) &&
        id > pauseActionId &&
        (head === pullState.snapshot.head || isAuthorTrusted(pullState)),
    );
}

function findAutomaticTrigger(
  pullState: PullState,
  iterations: IterationSummary[],
  messages: PendingMessage[],
): IterationTriggers["trigger"] | null {
  if (findActivePause(pullState.history)) return null;
  const isUnread = findCurrentIteration(pullState) === null;
  if (isUnread && !getWaitingReason(pullState) && !getExclusionReason(pullState)) return "change";
  if (findPendingRetry(pullState)?.hasRecovered) return "change";
  // An iteration that reaches the monthly limit ends to post its findings. The next one waits for the limit to reset.
  const failures = findCurrentIteration(pullState)?.outcome?.failures ?? [];
  if (failures.some(isMonthlyLimitFailure)) return "change";

  // A message that triggered a failed iteration does not trigger another, which prevents an infinite retry loop.
  const attemptedKeys = new Set(
    iterations.flatMap(({ triggers }) => triggers.messages.map(({ key }) => key)),
  );
  const canReadHead = !isUnread || isAuthorTrusted(pullState);
  // A writer's question triggers a review only of the head at that time, not of an untrusted author's later pushes.
  const isQuestionForHead = ({ key, fromWriter, origin }: PendingMessage): boolean =>
    fromWriter &&
    origin !== null &&
    pullState.history.iterations.every(
      ({ head, triggers }) =>
        head === pullState.snapshot.head || triggers.messages.every((message) => message.key !== key),
    );
  const shouldStartIteration = (message: PendingMessage): boolean =>
    !attemptedKeys.has(message.key) &&
    isWithinReplyLimit(message, pullState) &&
    (canReadHead || isQuestionForHead(message));
  return messages.some(shouldStartIteration) ? "reply" : null;
}
