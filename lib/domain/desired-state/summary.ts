import type { LinkedFinding } from "#/lib/domain/comments/finding.ts";
import { describeReadFiles, renderFooter, renderSummary } from "#/lib/domain/comments/summary.ts";
import { isFindingStatus } from "#/lib/domain/findings/finding.ts";
import {
  formatBulletList,
  formatCodeSpan,
  formatCountWithNoun,
  formatSection,
  joinBlocks,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { listAttentionTexts } from "#/lib/domain/pull/attention.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import { findActivePause, type PullState } from "#/lib/domain/pull/pull-state.ts";
import { findPendingRetry } from "#/lib/domain/pull/retry.ts";
import { findLatestReview, listConfirmations, type ReviewStatus } from "#/lib/domain/pull/review-status.ts";
import { collectWalkthroughs } from "#/lib/domain/pull/walkthroughs.ts";
import { redactWithheldFindings } from "#/lib/domain/pull/withheld.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { describeFailures } from "#/lib/domain/report/finding-text.ts";
import { describePolicyProblems } from "#/lib/domain/report/policy-text.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { renderCiSection } from "./ci-section.ts";
import type { PullEvaluation } from "./evaluation.ts";
import {
  getCommandOptions,
  renderDecisionLine,
  renderLastUserEvent,
  toFindingContent,
} from "./review-text.ts";

const ICON_BY_CONDITION_OUTCOME = { met: "✅", waiting: "⏳", unmet: "❌", stuck: "⚠️" };

/**
 * Renders the summary comment for `evaluation` and `check`. Returns null until a review has finished or is waiting for
 * quota.
 */
export function renderSummaryComment(
  unredactedState: PullState,
  evaluation: PullEvaluation,
  check: CheckContent,
): string | null {
  const pullState = redactWithheldFindings(unredactedState);
  const { history, snapshot, pull, policy, policyProblems, appSlug, pageUrl } = pullState;
  const { reviewStatus, activeIteration, review, merge, attentionReasons } = evaluation;
  const latestReview = findLatestReview(history);
  if (!latestReview && activeIteration?.status !== "waiting") return null;

  const isWithheld = review?.blockedStatus === "held" || review?.blockedStatus === "rejected";
  const statusText = joinBlocks([
    `**${check.title}** at ${formatCodeSpan(snapshot.head.slice(0, 7))}`,
    check.conclusion && check.summary,
  ]);
  const timelineLink = `[Timeline and rulings](${pageUrl})`;
  // If the policy holds reviews, the findings of an earlier head may be unreleased.
  if (!latestReview || isWithheld || (!reviewStatus && policy.hold.length > 0))
    return joinBlocks([statusText, renderFooter([timelineLink])]);

  const toLinkedFinding = (finding: TrackedFinding): LinkedFinding => ({
    ...toFindingContent(finding),
    url: findFindingThread(snapshot, pull.nonce, finding.number)?.comments[0]?.url,
  });
  const {
    open: openFindings = [],
    noted: notedFindings = [],
    dropped: droppedFindings = [],
  } = Object.groupBy(history.findings, (finding) => finding.status);
  const isOptional = ({ severity }: TrackedFinding): boolean => severity === "P2" && !policy.inline_p2;
  const scope = latestReview.outcome?.scope ?? { files: [] };
  const conditionLines = (merge.conditions ?? []).map(
    ({ name, outcome, reason }) => `${ICON_BY_CONDITION_OUTCOME[outcome]} **${name}:** ${reason}`,
  );
  return renderSummary({
    status: joinBlocks([
      reviewStatus && activeIteration?.status !== "waiting"
        ? renderReviewStatus(pullState, reviewStatus, listAttentionTexts(attentionReasons))
        : `${statusText}\n\nWhat follows is from the review of ${formatCodeSpan(latestReview.head.slice(0, 7))}.`,
      describePolicyProblems(policyProblems),
    ]),
    notices: latestReview.outcome?.notices ?? [],
    findings: openFindings.filter((finding) => !isOptional(finding)).map(toLinkedFinding),
    optionalFindings: openFindings
      .filter(isOptional)
      .map((finding) => ({ ...toFindingContent(finding), note: renderLastUserEvent(finding, "inline") })),
    closedFindings: history.findings
      .filter((finding) => isFindingStatus(finding.status) && finding.status !== "open")
      .map((finding) => ({ ...toLinkedFinding(finding), resolution: describeResolution(finding) })),
    followUpNotes: notedFindings.map(({ original }) => original),
    sections: [renderCiSection(pullState), formatSection("### Merging", formatBulletList(conditionLines))],
    walkthroughs: collectWalkthroughs(history.iterations),
    positives: history.iterations.flatMap(({ outcome }) => outcome?.positives ?? []),
    scope,
    commands: getCommandOptions(pullState),
    footerItems: [
      `Iteration ${latestReview.number}`,
      latestReview.status === "complete" && describeReadFiles(scope.files),
      droppedFindings.length > 0 &&
        `${formatCountWithNoun(droppedFindings.length, "candidate finding")} dropped`,
      timelineLink,
      `\`@${appSlug} help\``,
    ],
  });
}

function renderReviewStatus(
  pullState: PullState,
  reviewStatus: ReviewStatus,
  attentionTexts: string[],
): string {
  const { history, appSlug } = pullState;
  const failureLines = describeFailures(reviewStatus.iteration.outcome?.failures ?? []);
  const confirmerLogins = listConfirmations(reviewStatus.iteration, history).map(({ actor }) =>
    formatCodeSpan(actor),
  );
  const retryHint = findRemainingReviewEstimate(reviewStatus.iteration.outcome?.failures)
    ? `\`@${appSlug} review\` reads more only within the remaining limits for this pull request and this month.`
    : `\`@${appSlug} review\` tries again${findPendingRetry(pullState) ? ", and so will Tribunal by itself" : ""}.`;
  return joinBlocks([
    renderDecisionLine(reviewStatus),
    confirmerLogins.length > 0 && `Confirmed by ${confirmerLogins.join(", ")}.`,
    findActivePause(history) && `Paused. \`@${appSlug} resume\` resumes it.`,
    formatSection("⚠️ **This needs attention.**", formatBulletList(attentionTexts)),
    failureLines.length > 0 && `${formatBulletList(failureLines)}\n\n${retryHint}`,
  ]);
}

function describeResolution({ status, events }: TrackedFinding): string {
  const dismissal = status === "dismissed" && events.at(-1);
  if (!dismissal) return status;
  const reasonSuffix = dismissal.text && `, “${sanitizeInlineMarkdown(dismissal.text)}”`;
  return `${status} by ${formatCodeSpan(dismissal.actor)}${reasonSuffix}`;
}
