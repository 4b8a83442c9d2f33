import { renderFindingList } from "#/lib/domain/comments/finding.ts";
import { omitWithheld } from "#/lib/domain/findings/hold.ts";
import { formatBulletList, joinBlocks, sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { listAttentionTexts } from "#/lib/domain/pull/attention.ts";
import { getWaitingReason } from "#/lib/domain/pull/plan-iteration.ts";
import {
  findActivePause,
  getExclusionReason,
  isAutoReviewable,
  isSkippedDraft,
  type PullState,
} from "#/lib/domain/pull/pull-state.ts";
import { hasNothingToRead } from "#/lib/domain/pull/review-status.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import { describeFailures } from "#/lib/domain/report/finding-text.ts";
import { getCommitCheck, type SiblingPull } from "./commit-check.ts";
import { type DesiredWrite, findEffect } from "./desired-write.ts";
import type { PullEvaluation } from "./evaluation.ts";
import { formatFindingCounts, renderDecisionLine, toFindingContent } from "./review-text.ts";
import { describeUnreadFiles } from "./unread-files.ts";

const CANCELLED_CHECK: CheckContent = {
  conclusion: "cancelled",
  title: "Stopped",
  summary: "This commit is no longer under review.",
};

/**
 * Returns the check result for `pullState`, ignoring sibling pull requests. Returns null for a draft, backlog or closed
 * pull request.
 */
export function computeOwnCheck(
  pullState: PullState,
  { reviewStatus, activeIteration, review, attentionReasons }: PullEvaluation,
): CheckContent | null {
  const { snapshot, history, appSlug, inactiveReason } = pullState;
  const buildCheck = (
    conclusion: CheckContent["conclusion"],
    title: string,
    ...summaryBlocks: (string | false)[]
  ): CheckContent => ({
    conclusion,
    title,
    summary:
      joinBlocks([...summaryBlocks, formatBulletList(listAttentionTexts(attentionReasons))]) || `${title}.`,
  });
  const pause = findActivePause(history);
  const requestHint = `Someone with write access can start a review with \`@${appSlug} review\`.`;
  const pausedCheck = buildCheck("action_required", "Paused", `\`@${appSlug} resume\` resumes it.`);

  if (snapshot.state !== "open" || inactiveReason === "disconnected") return null;
  if (activeIteration?.status === "waiting") {
    return buildCheck(
      "action_required",
      "Waiting for quota",
      sanitizeInlineMarkdown(activeIteration.reason ?? ""),
      "The review will resume by itself.",
    );
  }
  if (activeIteration) return buildCheck(null, "Reviewing");
  if (!reviewStatus) {
    if (pause) return pausedCheck;
    if (history.iterations.length === 0 && (isSkippedDraft(pullState) || !isAutoReviewable(pullState)))
      return null;
    const exclusionReason = getExclusionReason(pullState);
    if (inactiveReason && !exclusionReason)
      return buildCheck("action_required", "Paused", "An admin has paused Tribunal in this repository.");
    return exclusionReason
      ? buildCheck("skipped", exclusionReason, requestHint)
      : buildCheck(
          "action_required",
          "Waiting for a request",
          `${getWaitingReason(pullState)}. ${requestHint}`,
        );
  }

  const { verdict, decision, openFindings, iteration, decidingOverride } = reviewStatus;
  const unreadFilesText = describeUnreadFiles(iteration);
  const findingList = renderFindingList(omitWithheld(openFindings).map(toFindingContent));
  if (review?.blockedStatus === "held") return buildCheck("action_required", "Pending approval");
  if (review?.blockedStatus === "rejected")
    return buildCheck("action_required", "A person rejected this review", requestHint);
  if (decidingOverride && (decision === "REQUEST_CHANGES" || review?.blockedStatus !== "refused")) {
    const conclusion = decision === "REQUEST_CHANGES" ? "failure" : "success";
    return buildCheck(
      conclusion,
      `Overridden by ${decidingOverride.actor}: ${decision}`,
      renderDecisionLine(reviewStatus),
      findingList,
      unreadFilesText,
    );
  }
  if (verdict === "INCOMPLETE") {
    return buildCheck(
      "action_required",
      "The review is incomplete",
      formatBulletList(describeFailures(iteration.outcome?.failures ?? [])),
      requestHint,
      findingList,
    );
  }
  if (decision === "REQUEST_CHANGES")
    return buildCheck(
      "failure",
      `Changes requested: ${formatFindingCounts(openFindings)}`,
      renderDecisionLine(reviewStatus),
      findingList,
    );
  if (review?.blockedStatus === "refused") return buildCheck("action_required", "GitHub refused the review");
  if (pause) return pausedCheck;
  if (hasNothingToRead(iteration))
    return buildCheck("skipped", "Not reviewed", "No file of this change can be read.", unreadFilesText);
  return buildCheck(
    "success",
    openFindings.length > 0 ? `Reviewed: ${formatFindingCounts(openFindings)}` : "Reviewed: no open issues",
    renderDecisionLine(reviewStatus),
    findingList,
    unreadFilesText,
  );
}

/** Returns the writes for the head commit's check run, and the cancellations of abandoned runs. */
export function computeCheckWrites(
  pullState: PullState,
  pullCheck: CheckContent | null,
  siblings: SiblingPull[],
): DesiredWrite[] {
  const { snapshot, history, policy, pageUrl } = pullState;
  const commitCheck = getCommitCheck(pullState, pullCheck, siblings);
  const check = commitCheck && applyBlockingPolicy(commitCheck, policy);
  const abandonedCheckWrites = history.effects.flatMap(({ write, githubId }) => {
    const isUnfinished =
      write.kind === "check" &&
      githubId !== null &&
      (write.conclusion === null || write.conclusion === "cancelled");
    return isUnfinished &&
      (write.head !== snapshot.head || (!check && siblings.every((sibling) => !sibling.check)))
      ? buildCheckWrite(write.head, CANCELLED_CHECK, pageUrl)
      : [];
  });
  if (!check) return abandonedCheckWrites;

  const postedCheck = snapshot.ownCheck;
  const headCheckWrite = buildCheckWrite(snapshot.head, check, pageUrl);
  const isPostedCheckDifferent =
    postedCheck !== null &&
    (postedCheck.conclusion !== check.conclusion || postedCheck.title !== check.title);
  return [
    {
      ...headCheckWrite,
      isOverwritten: isPostedCheckDifferent && findEffect(history, headCheckWrite.key)?.status === "sent",
    },
    ...abandonedCheckWrites,
  ];
}

/**
 * Cancels a previously posted check run whose conclusion differs from that of `pullCheck`. Used in `observe` mode,
 * which posts no results.
 */
export function computeCheckCancellations(
  pullState: PullState,
  pullCheck: CheckContent | null,
): DesiredWrite[] {
  const { snapshot, pageUrl } = pullState;
  const abandonedCheckWrites = computeCheckWrites(pullState, null, []);
  const headCheckWrite = buildCheckWrite(snapshot.head, CANCELLED_CHECK, pageUrl);
  const postedConclusion = snapshot.ownCheck?.conclusion ?? "cancelled";
  const isOutdated = postedConclusion !== "cancelled" && postedConclusion !== pullCheck?.conclusion;
  return isOutdated
    ? [
        { ...headCheckWrite, isOverwritten: true },
        ...abandonedCheckWrites.filter(({ key }) => key !== headCheckWrite.key),
      ]
    : abandonedCheckWrites;
}

/** Posts `pullCheck` on the merge group's commit, because a missing required check blocks the merge queue. */
export function computeMergeGroupCheckWrites(
  { snapshot, policy, pageUrl }: PullState,
  { merge }: PullEvaluation,
  pullCheck: CheckContent | null,
): DesiredWrite[] {
  const isDequeuing = merge.writes.some(({ write }) => write.kind === "dequeue");
  const head = snapshot.queueEntry?.head;
  return head && pullCheck?.conclusion && !isDequeuing
    ? [buildCheckWrite(head, applyBlockingPolicy(pullCheck, policy), pageUrl)]
    : [];
}

/**
 * Makes a blocking `check` neutral if `blocking_check` is false. The stored check retains its conclusion, from which
 * the dashboard's status is computed.
 */
function applyBlockingPolicy(check: CheckContent, { blocking_check }: PullState["policy"]): CheckContent {
  const isBlocking = check.conclusion === "failure" || check.conclusion === "action_required";
  return isBlocking && !blocking_check ? { ...check, conclusion: "neutral" } : check;
}

function buildCheckWrite(head: string, check: CheckContent, detailsUrl: string): DesiredWrite {
  return { key: `check:${head}`, write: { kind: "check", head, detailsUrl, ...check } };
}
