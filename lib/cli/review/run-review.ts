import { createCliModel } from "#/lib/cli/model.ts";
import { createCachingModel } from "#/lib/cli/response-cache.ts";
import type { LocalReviewInput } from "#/lib/cli/review-input/load-review-input.ts";
import { computeConclusion } from "#/lib/domain/findings/decision.ts";
import { listKeptFindings } from "#/lib/domain/findings/finding.ts";
import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import type { PanelOutput, ReviewReport } from "#/lib/domain/report/report.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";
import { listSpendingWarnings } from "#/lib/engine/budget/admission.ts";
import { createMemoryLedger } from "#/lib/engine/budget/memory-ledger.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { addRegionalPrices } from "#/lib/engine/budget/regional-prices.ts";
import type { RecheckResult } from "#/lib/engine/panel/recheck.ts";
import { runPanel } from "#/lib/engine/panel/run-panel.ts";
import type { Environment } from "#/lib/server/config/environment.ts";
import { openReviewCache } from "./cache.ts";

export type RunReviewOptions = {
  maxUsd: number;
  shouldUseCache: boolean;
  signal: AbortSignal;
  /** Replaces the default hint for a review that reaches `maxUsd`. */
  budgetHint?: string;
  /** Called once the model is configured, before its first call. Returns the listener for the stages' events. */
  onStart(): (event: StageEvent) => void;
};

/** Runs the panel without a database. Rejects if `signal` aborts. */
export async function runReview(
  { title, brief, maskedRepository, policy: configuredPolicy, notices }: LocalReviewInput,
  environment: Environment,
  { maxUsd, shouldUseCache, signal, budgetHint, onStart }: RunReviewOptions,
): Promise<Omit<ReviewReport, "findings"> & Pick<PanelOutput, "findings"> & RecheckResult> {
  const providerModel = createCliModel(environment, "tribunal context");
  const policy = addRegionalPrices(configuredPolicy, environment.model);
  const ledger = createMemoryLedger(maxUsd);
  const prices = policy.model_prices;
  const cacheDirectory = shouldUseCache && environment.model && (await openReviewCache(environment.model));
  const cachingModel = cacheDirectory
    ? createCachingModel({ directory: cacheDirectory, model: providerModel, ledger, prices })
    : null;
  const defaultBudgetHint = cachingModel
    ? "Run the command again, with a higher `--max-usd` if the remaining cost exceeds the limit. The finished calls are cached."
    : "Pass only the unread paths, or raise `--max-usd` above that amount plus what was spent, because a new run starts over.";

  const onEvent = onStart();
  const panelOutput = await runPanel({
    brief,
    policy,
    maskedRepository,
    model: cachingModel?.model ?? createMeteredModel(providerModel, ledger, prices),
    budget: { loadBudgets: async () => [ledger.budget], budgetHint: budgetHint ?? defaultBudgetHint },
    signal,
    async onEvent(event) {
      if (event.status === "failed") await cachingModel?.discardResponses(event);
      onEvent(event);
    },
  });

  const keptFindings = listKeptFindings(panelOutput.findings);
  const isUnread = brief.scope.files.every(({ read }) => !read);
  const conclusion = computeConclusion(keptFindings, {
    hasReadFiles: !isUnread,
    isComplete: panelOutput.failures.length === 0,
    blockAtP1: policy.block_at_p1,
  });
  const cacheHitCount = cachingModel?.getHitCount() ?? 0;
  return {
    ...panelOutput,
    ...conclusion,
    ...(isUnread && { reviewers: [] }),
    title,
    scope: brief.scope,
    notices: [
      ...(isUnread ? ["No file of this change can be reviewed, so nothing was read."] : []),
      ...notices,
      ...(cacheHitCount > 0
        ? [`${formatCountWithNoun(cacheHitCount, "model response")} came from the cache, at no cost.`]
        : []),
      ...listSpendingWarnings([ledger.budget]),
    ],
    spending: ledger.spending,
  };
}
