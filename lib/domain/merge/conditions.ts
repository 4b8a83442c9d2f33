import { formatCodeSpan, formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { isBlockingLabel, isBlockingTitle } from "./blocking-markers.ts";
import type { MergeInputs, MergeMethod } from "./inputs.ts";

/** `waiting` resolves without user action, `unmet` requires a user action, and `stuck` is escalated. */
export type ConditionOutcome = "met" | "waiting" | "unmet" | "stuck";

/** The result of one merge condition. `reason` is Markdown. */
export type MergeCondition = { name: ConditionName; outcome: ConditionOutcome; reason: string };

/** The condition names, which are stored and displayed verbatim. */
const CONDITION_NAMES = [
  "Consent",
  "Review",
  "CI",
  "Reviewers",
  "Threads",
  "Labels",
  "Title",
  "Branch",
  "Method",
  "Policy",
] as const;

export type ConditionName = (typeof CONDITION_NAMES)[number];

type ConditionResult = Omit<MergeCondition, "name">;

export const CI_REPORT_TIMEOUT_SECONDS = 600;
export const WORKFLOW_QUEUE_TIMEOUT_SECONDS = 3600;

const toMetResult = (reason: string): ConditionResult => ({ outcome: "met", reason });
const toWaitingResult = (reason: string): ConditionResult => ({ outcome: "waiting", reason });
const toUnmetResult = (reason: string): ConditionResult => ({ outcome: "unmet", reason });

const EVALUATOR_BY_CONDITION: Record<
  ConditionName,
  (mergeInputs: MergeInputs, policy: Policy) => ConditionResult
> = {
  Consent: evaluateConsent,
  Review: evaluateReview,
  CI: evaluateCi,
  Reviewers: evaluateReviewers,
  Threads: evaluateThreads,
  Labels: evaluateLabels,
  Title: ({ title }) =>
    isBlockingTitle(title)
      ? toUnmetResult(
          "The title marks it as unfinished or not to be merged. Remove the marker from the title when it is ready.",
        )
      : toMetResult("The title does not block it."),
  Branch: evaluateBranch,
  Method: evaluateMethod,
  Policy: ({ isPolicyValid }) =>
    isPolicyValid ? toMetResult("The policy is valid.") : toUnmetResult("The policy file is invalid."),
};

/**
 * Evaluates every condition on `mergeInputs` without short-circuiting, so that all unmet conditions are shown together.
 */
export function evaluateMerge(mergeInputs: MergeInputs, policy: Policy): MergeCondition[] {
  return CONDITION_NAMES.map((name) => ({ name, ...EVALUATOR_BY_CONDITION[name](mergeInputs, policy) }));
}

export function areAllConditionsMet(conditions: MergeCondition[]): boolean {
  return conditions.every(({ outcome }) => outcome === "met");
}

export function hasMergeConsent(conditions: MergeCondition[]): boolean {
  return conditions.some(({ name, outcome }) => name === "Consent" && outcome === "met");
}

export function selectMergeMethod(
  { allowedMethods }: MergeInputs,
  { merge_method }: Policy,
): MergeMethod | null {
  const preferredMethods: MergeMethod[] =
    merge_method === "auto" ? ["squash", "merge", "rebase"] : [merge_method];
  return preferredMethods.find((candidate) => allowedMethods.includes(candidate)) ?? null;
}

function evaluateConsent(
  { isOwnPullRequest, consent: mergeConsent, approverLogins, review: reviewInputs }: MergeInputs,
  { merge_label }: Policy,
): ConditionResult {
  const label = formatCodeSpan(merge_label);
  const isLabelled = mergeConsent?.isFromWriter === true && mergeConsent.isForThisHead;
  if (approverLogins.length > 0 && (isOwnPullRequest || isLabelled))
    return toMetResult(`${formatNameList(approverLogins)} approved this commit.`);
  if (!mergeConsent)
    return toUnmetResult(
      isOwnPullRequest
        ? "No writer other than the author has approved this commit."
        : `It has no ${label} label.`,
    );
  if (!mergeConsent.isFromWriter)
    return toUnmetResult(
      `${formatCodeSpan(mergeConsent.actorLogin)} applied ${label}, and has no write access.`,
    );
  if (!mergeConsent.isForThisHead)
    return toUnmetResult(`${label} was not given for this commit and base. Remove it and apply it again.`);

  const toApprovalRequiredResult = (reason: string): ConditionResult =>
    toUnmetResult(`It needs a writer's approval, because ${reason}.`);
  if (!reviewInputs)
    return toWaitingResult(
      `${formatCodeSpan(mergeConsent.actorLogin)} applied ${label}, which counts once the review passes.`,
    );
  if (reviewInputs.verdict !== "PASS") return toApprovalRequiredResult("the review did not pass");
  if (!reviewInputs.hasReadFiles)
    return toApprovalRequiredResult("there was nothing that Tribunal could read");
  if (reviewInputs.unreadPaths.length > 0)
    return toApprovalRequiredResult(`Tribunal did not read ${formatNameList(reviewInputs.unreadPaths)}`);
  if (reviewInputs.protectedPaths.length > 0)
    return toApprovalRequiredResult(`it changes ${formatNameList(reviewInputs.protectedPaths)}`);
  if (reviewInputs.waivedFindingIds.length > 0)
    return toApprovalRequiredResult(`${reviewInputs.waivedFindingIds.join(", ")} went unfixed`);
  return toMetResult(
    `${formatCodeSpan(mergeConsent.actorLogin)} applied ${label} to this commit, and the review passed.`,
  );
}

function evaluateReview({ review: reviewInputs, pendingWork }: MergeInputs): ConditionResult {
  if (pendingWork) return toWaitingResult(pendingWork);
  if (!reviewInputs) return toUnmetResult("This commit has not been reviewed.");
  if (reviewInputs.verdict === "INCOMPLETE") return toUnmetResult("The review is incomplete.");
  if (reviewInputs.decision === "REQUEST_CHANGES") return toUnmetResult("The review requests changes.");
  return toMetResult(
    reviewInputs.hasReadFiles
      ? "This commit was reviewed, and nothing blocks."
      : "No file could be read, and nothing blocks.",
  );
}

function evaluateCi(
  { ci: ciResults, queuedRuns, headAgeSeconds }: MergeInputs,
  { expect_ci, ci_wait_seconds }: Policy,
): ConditionResult {
  if (!ciResults) return { outcome: "stuck", reason: "GitHub did not show all of the checks." };
  const listCheckNames = (state: string): string[] => [
    ...new Set(ciResults.filter((check) => check.state === state).map(({ name }) => name)),
  ];
  if (listCheckNames("failed").length > 0)
    return toUnmetResult(`${formatNameList(listCheckNames("failed"))} failed.`);
  if (listCheckNames("unfinished").length > 0)
    return toUnmetResult(`${formatNameList(listCheckNames("unfinished"))} did not finish.`);
  if (queuedRuns.length > 0) return evaluateQueuedRuns(queuedRuns);
  if (listCheckNames("pending").length > 0)
    return toWaitingResult(`Waiting for ${formatNameList(listCheckNames("pending"))}.`);
  const hasWaitElapsed = headAgeSeconds >= ci_wait_seconds;
  if (listCheckNames("passed").length > 0)
    return hasWaitElapsed
      ? toMetResult("Every check has passed.")
      : toWaitingResult("The reported checks have passed. Other checks may not have started yet.");
  if (!expect_ci && hasWaitElapsed) return toMetResult("The policy says that there is no CI.");
  if (expect_ci && headAgeSeconds >= CI_REPORT_TIMEOUT_SECONDS) {
    return {
      outcome: "stuck",
      reason: "No CI has reported in ten minutes. If there is none, set `expect_ci: false`.",
    };
  }
  return toWaitingResult("No CI has reported yet.");
}

/** Evaluates `queuedRuns` separately, because a workflow run that is never assigned a runner has no check run. */
function evaluateQueuedRuns(queuedRuns: MergeInputs["queuedRuns"]): ConditionResult {
  const formatRunNames = (runs: typeof queuedRuns): string =>
    formatNameList([...new Set(runs.map(({ name }) => name))]);
  const overdueRuns = queuedRuns.filter(
    ({ queuedSeconds }) => queuedSeconds >= WORKFLOW_QUEUE_TIMEOUT_SECONDS,
  );
  if (overdueRuns.length === 0)
    return toWaitingResult(`A workflow run is queued and has not started: ${formatRunNames(queuedRuns)}.`);
  return {
    outcome: "stuck",
    reason: `A workflow run has been queued for over an hour: ${formatRunNames(overdueRuns)}. Cancel it on the Actions tab and run it again, or push a commit.`,
  };
}

function evaluateReviewers({ changesRequestedBy, reRequestedReviewers }: MergeInputs): ConditionResult {
  if (changesRequestedBy.length > 0)
    return toUnmetResult(`${formatNameList(changesRequestedBy)} requested changes.`);
  return reRequestedReviewers.length > 0
    ? toUnmetResult(`Another review was requested from ${formatNameList(reRequestedReviewers)}.`)
    : toMetResult("No reviewer blocks it.");
}

function evaluateThreads({ unresolvedThreads }: MergeInputs): ConditionResult {
  if (unresolvedThreads.length === 0) return toMetResult("No reviewer's thread blocks it.");
  const reviewerLogins = [...new Set(unresolvedThreads.map(({ reviewer }) => reviewer))];
  const paths = [...new Set(unresolvedThreads.map(({ path }) => path))];
  return toUnmetResult(
    `${formatCountWithNoun(unresolvedThreads.length, "unresolved thread")} from ${formatNameList(reviewerLogins)}, on ${formatNameList(paths)}. Resolve each thread, or reply to it and ask its reviewer to approve.`,
  );
}

function evaluateLabels({ labels: pullLabels }: MergeInputs, { blocking_labels }: Policy): ConditionResult {
  const blockingLabels = pullLabels.filter((label) => isBlockingLabel(label, blocking_labels));
  return blockingLabels.length > 0
    ? toUnmetResult(`It is labelled ${formatNameList(blockingLabels)}.`)
    : toMetResult("No label blocks it.");
}

function evaluateBranch({ isDraft, hasConflicts, parentPullNumbers }: MergeInputs): ConditionResult {
  if (isDraft) return toUnmetResult("It is a draft.");
  if (hasConflicts) return toUnmetResult("It conflicts with its base.");
  if (parentPullNumbers.length > 0)
    return toUnmetResult(
      `It is stacked on ${parentPullNumbers.map((number) => `#${number}`).join(", ")}, which is still open.`,
    );
  return hasConflicts === null
    ? toWaitingResult("GitHub is checking for conflicts.")
    : toMetResult("It merges cleanly.");
}

function evaluateMethod(mergeInputs: MergeInputs, policy: Policy): ConditionResult {
  if (mergeInputs.hasMergeQueue) return toMetResult("Through the merge queue.");
  const mergeMethod = selectMergeMethod(mergeInputs, policy);
  return mergeMethod
    ? toMetResult(`By ${mergeMethod}.`)
    : toUnmetResult(
        `The repository does not allow ${formatCodeSpan(`merge_method: ${policy.merge_method}`)}.`,
      );
}

function formatNameList(names: string[]): string {
  return (
    names.slice(0, 5).map(formatCodeSpan).join(", ") +
    (names.length > 5 ? ` and ${names.length - 5} more` : "")
  );
}
