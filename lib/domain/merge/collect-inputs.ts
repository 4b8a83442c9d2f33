import type { DesiredReview } from "#/lib/domain/desired-state/review.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { createProtectedPathMatcher } from "#/lib/domain/policy/protected-paths.ts";
import { listPendingMessages } from "#/lib/domain/pull/messages.ts";
import {
  findActivePause,
  getHeadObservation,
  isWriter,
  listMatchingLabels,
  type PullState,
} from "#/lib/domain/pull/pull-state.ts";
import { findActiveIteration, hasNothingToRead, type ReviewStatus } from "#/lib/domain/pull/review-status.ts";
import type { GitHubReview, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { isOwnPull } from "#/lib/domain/respond/ownership.ts";
import { listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import { hasFailedFeedback } from "#/lib/domain/respond/response-writes.ts";
import { isResponseInProgress, listRespondResults } from "#/lib/domain/respond/responses.ts";
import { listChangedRuleFiles } from "#/lib/domain/rules/changed-rule-files.ts";
import type { MergeConsent, MergeInputs } from "./inputs.ts";
import { listUnresolvedThreads } from "./unresolved-threads.ts";

export function collectMergeInputs(
  pullState: PullState,
  reviewStatus: ReviewStatus | null,
  review: DesiredReview | null,
): MergeInputs {
  const { snapshot, now } = pullState;
  const approvals = listHeadApprovals(pullState);
  const getSecondsSince = (time: Date): number => (now.getTime() - time.getTime()) / 1000;
  return {
    isOwnPullRequest: isOwnPull(pullState),
    consent: findMergeConsent(pullState),
    approverLogins: approvals.map(({ author }) => author.login),
    review: reviewStatus && collectReviewInputs(pullState, reviewStatus),
    pendingWork: describePendingWork(pullState, review),
    isPolicyValid: pullState.policyProblems.length === 0,
    ci: snapshot.hasAllChecks ? [...snapshot.checks, ...snapshot.workflows] : null,
    queuedRuns: snapshot.workflows.flatMap(({ name, queuedAt }) =>
      queuedAt ? { name, queuedSeconds: getSecondsSince(queuedAt) } : [],
    ),
    headAgeSeconds: getSecondsSince(getHeadObservation(pullState).headSeenAt),
    changesRequestedBy: listLatestReviews(snapshot)
      .filter(({ state }) => state === "CHANGES_REQUESTED")
      .map(({ author }) => author.login),
    reRequestedReviewers: listReRequestedReviewers(snapshot, approvals),
    unresolvedThreads: listUnresolvedThreads(pullState, listLatestReviews(snapshot)),
    labels: snapshot.labels,
    title: snapshot.title,
    isDraft: snapshot.isDraft,
    hasConflicts: snapshot.hasConflicts,
    parentPullNumbers: snapshot.parentPullNumbers,
    allowedMethods: snapshot.repository.mergeMethods,
    hasMergeQueue: snapshot.hasMergeQueue,
  };
}

/**
 * Returns the approvals of the head in `pullState` by writers other than the author. An approval in the same second as
 * a base change is excluded.
 */
function listHeadApprovals(pullState: PullState): GitHubReview[] {
  const { snapshot } = pullState;
  return listLatestReviews(snapshot).filter(
    ({ state, commit, author, createdAt }) =>
      state === "APPROVED" &&
      commit === snapshot.head &&
      author.login !== snapshot.author.login &&
      isWriter(pullState, author) &&
      isAfterNewBase(createdAt, snapshot),
  );
}

/**
 * Returns the latest of `reviews` for each user other than the App. A COMMENTED review does not replace an earlier one.
 */
function listLatestReviews({ reviews }: PullSnapshot): GitHubReview[] {
  const decidingReviews = reviews.filter(
    ({ state, isAuthoredByApp }) => !isAuthoredByApp && state !== "COMMENTED" && state !== "PENDING",
  );
  const sortedReviews = decidingReviews.toSorted((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
  return [...new Map(sortedReviews.map((review) => [review.author.login, review])).values()];
}

/**
 * Returns the consent for `policy.merge_label`, or null if that label is absent. The label's webhook delivery
 * identifies the head that it applies to. Without a delivery, the label counts only if this head was first observed
 * without it. Neither test depends on the local clock or on a commit date.
 */
function findMergeConsent(pullState: PullState): MergeConsent | null {
  const { snapshot, history, policy } = pullState;
  const [label] = listMatchingLabels(pullState, [policy.merge_label]);
  if (!label) return null;
  const deliveries = history.labelings.filter(
    ({ name, sender, at }) =>
      name === label.name &&
      sender === label.actor.login &&
      Math.abs(Date.parse(at) - label.createdAt.getTime()) <= 1000,
  );
  const matchesHead =
    deliveries.length > 0
      ? deliveries.some(({ head, baseRef }) => head === snapshot.head && baseRef === snapshot.baseRef)
      : !getHeadObservation(pullState).eventsAtHead.includes(label.eventId);
  const isForThisHead = matchesHead && isAfterNewBase(label.createdAt, snapshot);
  return { actorLogin: label.actor.login, isFromWriter: isWriter(pullState, label.actor), isForThisHead };
}

function collectReviewInputs(
  { history, policy, snapshot }: PullState,
  { verdict, decision, iteration }: ReviewStatus,
): MergeInputs["review"] {
  const wasWaived = ({ status, severity, events }: TrackedFinding): boolean => {
    const isLastEventByAuthor = (kind: string): boolean =>
      events.findLast((event) => event.kind === kind)?.actorId === snapshot.author.id;
    if (severity === "P2")
      return status !== "fixed" && status !== "withdrawn" && isLastEventByAuthor("regraded");
    return (
      status === "deferred" ||
      status === "conceded" ||
      (status === "dismissed" && isLastEventByAuthor("dismissed"))
    );
  };
  const files = iteration.outcome?.scope?.files ?? [];
  const paths = files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]);
  return {
    verdict,
    decision,
    hasReadFiles: !hasNothingToRead(iteration),
    unreadPaths: files.filter(({ read }) => !read).map(({ path }) => path),
    protectedPaths: [
      ...new Set([
        ...paths.filter(createProtectedPathMatcher(policy)),
        ...listChangedRuleFiles(paths, policy, iteration.outcome?.scope?.guidance),
      ]),
    ],
    waivedFindingIds: history.findings.filter(wasWaived).map(({ number }) => formatFindingId(number)),
  };
}

function describePendingWork(pullState: PullState, review: DesiredReview | null): string | null {
  const { history } = pullState;
  const respondResults = listRespondResults(pullState);
  if (findActivePause(history)) return "Tribunal is paused.";
  if (findActiveIteration(history)) return "An iteration is in progress.";
  if (review?.blockedStatus) return "The review has not been posted.";
  if (respondResults.some((respondResult) => isResponseInProgress(respondResult, pullState)))
    return "A response is in progress.";
  if (hasFailedFeedback(pullState))
    return "A requested change failed. A push or a new approval clears this condition.";
  const hasUnansweredComment =
    listPendingFeedback(pullState).length > 0 ||
    listPendingMessages(pullState).some(({ fromWriter }) => fromWriter);
  return hasUnansweredComment ? "A comment has not been answered." : null;
}

/**
 * Returns the names of `requestedReviewers`, except for a first request that precedes one of `approvals`. A request
 * missing from the timeline counts as repeated.
 */
function listReRequestedReviewers(
  { requestedReviewers, reviews }: PullSnapshot,
  approvals: GitHubReview[],
): string[] {
  const isFirstRequest = ({
    name,
    requestTimes: [firstRequestTime, ...laterRequestTimes],
  }: PullSnapshot["requestedReviewers"][number]): boolean =>
    firstRequestTime !== undefined &&
    laterRequestTimes.length === 0 &&
    reviews.every(({ author }) => author.login !== name) &&
    (approvals.length === 0 || approvals.some(({ createdAt }) => createdAt > firstRequestTime));
  return requestedReviewers.filter((request) => !isFirstRequest(request)).map(({ name }) => name || "a team");
}

function isAfterNewBase(time: Date, { baseChangedAt }: PullSnapshot): boolean {
  return baseChangedAt === null || time > baseChangedAt;
}
