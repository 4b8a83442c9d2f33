import { hash } from "node:crypto";
import type { GitHubApi } from "#/lib/adapters/github/api.ts";
import { fetchPermission } from "#/lib/adapters/github/fetch-permission.ts";
import { resolveModelOption } from "#/lib/cli/model.ts";
import { createProgressLog, printReviewScope } from "#/lib/cli/progress.ts";
import { runReview } from "#/lib/cli/review/run-review.ts";
import { loadTargetInput } from "#/lib/cli/review-input/load-review-input.ts";
import { openPullTarget } from "#/lib/cli/review-input/pull-target.ts";
import { advanceState } from "#/lib/domain/github-action/advance-state.ts";
import { applyDismissals, listDismissalRequests } from "#/lib/domain/github-action/dismissals.ts";
import type { ActionResult } from "#/lib/domain/github-action/posts.ts";
import type { ActionIteration, ActionState } from "#/lib/domain/github-action/state.ts";
import { deriveSigningKey, isSummaryComment, readState } from "#/lib/domain/github-action/state-marker.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import { countPushedLines } from "#/lib/engine/brief/push-size.ts";
import { estimateReviewCost } from "#/lib/engine/panel/estimate-cost.ts";
import { loadPreviousReview } from "./previous-review.ts";
import type { RunnerContext } from "./runner.ts";

export type PullReview = Omit<ActionResult, "isFailing"> & { costUsd: number };

const INVALID_STATE_NOTICE =
  "The stored state is invalid, so this review started over. If the model key changes between runs, set the `state-secret` input.";

/** Reviews the changes of `pull` that no complete review covers, without writing to GitHub. */
export async function reviewPull(
  api: GitHubApi,
  pull: PullSnapshot,
  context: RunnerContext,
): Promise<PullReview> {
  const { inputs: actionInputs, environment, github, runUrl } = context;
  const signingKey = deriveSigningKey(context.stateSecret, pull.id);
  // The other checks run concurrently, and an earlier attempt's annotations would be reused as evidence.
  const [pullTarget, { state, notices: stateNotices }] = await Promise.all([
    openPullTarget(api, { ...pull, checks: [] }, github),
    loadStateWithDismissals(api, pull, signingKey),
  ]);
  const buildIterationIdentity = (policy: Policy): Omit<ActionIteration, "id" | "status" | "finishedAt"> => ({
    head: pull.head,
    mergeBase: pullTarget.range.base ?? "",
    baseKey: pull.baseKey,
    policyDigest: computePolicyDigest(resolveModelOption(policy, actionInputs.model)),
  });
  const reviewInput = await loadTargetInput(
    pullTarget,
    [],
    { effort: actionInputs.effort },
    environment,
    (change, policy) => loadPreviousReview(pullTarget, state, buildIterationIdentity(policy), change, policy),
  );
  const { change, previousReview } = reviewInput;
  const brief = { ...reviewInput.brief, pushedLineCount: countPushedLines(previousReview.incrementalDiff) };
  const policy = resolveModelOption(reviewInput.policy, actionInputs.model);
  const identity = buildIterationIdentity(reviewInput.policy);
  const commonFields = {
    head: pull.head,
    files: change.unmaskedFiles,
    scope: brief.scope,
    policy,
    runUrl,
    signingKey,
  };

  const lastIteration = state.iterations.at(-1);
  const isReviewed =
    lastIteration?.status === "complete" &&
    Object.entries(identity).every(([key, value]) => lastIteration[key as keyof typeof identity] === value);
  if (isReviewed) {
    console.log(`Commit ${pull.head} has a complete review, so no model was called.`);
    return {
      ...commonFields,
      state,
      failures: [],
      notices: [...reviewInput.notices, ...stateNotices],
      costUsd: 0,
    };
  }

  const maxUsd = actionInputs.maxUsd ?? policy.max_usd_per_iteration;
  const report = await runReview({ ...reviewInput, brief, policy }, environment, {
    maxUsd,
    shouldUseCache: false,
    budgetHint:
      "Raise the `max-usd` input above that amount plus what was spent, because a new run starts over.",
    signal: new AbortController().signal,
    onStart() {
      printReviewScope(reviewInput.title, brief, {
        estimate: estimateReviewCost(brief, policy),
        maxUsd,
      });
      return createProgressLog(brief);
    },
  });
  const iteration: ActionIteration = {
    ...identity,
    id: state.iterations.length + 1,
    status: report.failures.length === 0 ? "complete" : "incomplete",
    finishedAt: Math.floor(Date.now() / 1000),
  };
  return {
    ...commonFields,
    state: advanceState(state, iteration, previousReview.trackedLocations, report),
    failures: report.failures,
    notices: [...report.notices, ...stateNotices],
    costUsd: report.spending.dollars,
  };
}

async function loadStateWithDismissals(
  api: GitHubApi,
  pull: PullSnapshot,
  signingKey: string,
): Promise<{ state: ActionState; notices: string[] }> {
  const state = readState(pull, signingKey);
  if (state.iterations.length === 0)
    return { state, notices: pull.comments.some(isSummaryComment) ? [INVALID_STATE_NOTICE] : [] };
  const dismissalRequests = [];
  for (const [login, userRequests] of Map.groupBy(listDismissalRequests(pull, state), ({ login }) => login)) {
    const permission = await fetchPermission(api, pull.repository, login);
    dismissalRequests.push(...userRequests.map((request) => ({ ...request, permission })));
  }
  return applyDismissals(state, dismissalRequests, pull.author.login);
}

function computePolicyDigest(policy: Policy): string {
  return hash("sha256", JSON.stringify({ ...policy, max_usd_per_iteration: null })).slice(0, 12);
}
