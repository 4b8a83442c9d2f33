import { expect, onTestFinished } from "vitest";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { createCachingModel } from "#/lib/cli/response-cache.ts";
import { computeConclusion } from "#/lib/domain/findings/decision.ts";
import { REVIEWERS, type Reviewer } from "#/lib/domain/findings/finding.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";
import { createMemoryLedger } from "#/lib/engine/budget/memory-ledger.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { runPanel } from "#/lib/engine/panel/run-panel.ts";
import { NO_BACKOFF } from "#/test/adapters/model/fixtures.ts";
import { loadBrief, type TestChange } from "#/test/engine/brief/load-brief.ts";
import { type RecordedCall, startModel } from "#/test/fakes/model/index.ts";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { createScriptedPanel, type PanelScript } from "#/test/support/scripted-panel.ts";

export type TestPanelOptions = Partial<TestChange> &
  Partial<PanelScript> & { maxUsd?: number; signal?: AbortSignal; cacheDirectory?: string };

/** Returns a policy that runs only `reviewers`, which saves model calls in a test of one role or a later stage. */
export function selectReviewers(...reviewers: Reviewer[]) {
  return { skip_reviewers: REVIEWERS.filter((reviewer) => !reviewers.includes(reviewer)) };
}

/** Starts the fake model, which responds according to `script`, and closes it when the test finishes. */
export async function startPanelModel(script: Partial<PanelScript> = {}) {
  const model = await startModel({ script: createScriptedPanel(script).script });
  onTestFinished(async () => {
    await model.close();
    expect(model.violations).toEqual([]);
  });
  return Object.assign(model, {
    listRoleCalls: (role: string) =>
      model.calls.filter(({ request }) => parseModelRequest(request).role === role),
  });
}

/** Creates a panel with a budget of `maxUsd` for the change in `options`. `headFiles` defaults to `SIGN_IN_FILES`. */
export async function createTestPanel({
  maxUsd = 5,
  cacheDirectory,
  signal = new AbortController().signal,
  ...options
}: TestPanelOptions = {}) {
  const [{ brief, maskedRepository, policy }, model] = await Promise.all([
    loadBrief({ headFiles: SIGN_IN_FILES, ...options }),
    startPanelModel(options),
  ]);
  const ledger = createMemoryLedger(maxUsd);
  const events: StageEvent[] = [];
  const providerModel = createModel(
    { provider: "anthropic", apiKey: model.apiKey, baseUrl: model.url },
    { backoff: NO_BACKOFF },
  );
  const prices = policy.model_prices;
  const meteredModel = cacheDirectory
    ? createCachingModel({ directory: cacheDirectory, model: providerModel, ledger, prices }).model
    : createMeteredModel(providerModel, ledger, prices);

  async function runReview() {
    const onEvent = (event: StageEvent) => void events.push(event);
    const budget = { loadBudgets: async () => [ledger.budget], budgetHint: "" };
    const panelResult = await runPanel({
      brief,
      maskedRepository,
      policy,
      model: meteredModel,
      budget,
      signal,
      onEvent,
    });
    const keptFindings = panelResult.findings.filter(({ disposition }) => disposition === "kept");
    const isComplete = panelResult.failures.length === 0;
    return {
      ...panelResult,
      keptFindings,
      ...computeConclusion(keptFindings, { isComplete, blockAtP1: policy.block_at_p1 }),
    };
  }
  return { brief, model, ledger, events, runReview };
}

export async function runTestPanel(options: TestPanelOptions = {}) {
  const panel = await createTestPanel(options);
  return { ...panel, ...(await panel.runReview()) };
}

/** Returns the last user message of `call`: a correction, or tool results. */
export function getLastUserMessage(call: RecordedCall | undefined) {
  return (call?.request.messages.at(-1)?.content ?? []).map((block) => {
    if (block.type === "text") return block.text;
    return block.type === "tool_result" ? `${block.is_error ? "Error: " : ""}${block.content}` : block.type;
  });
}
