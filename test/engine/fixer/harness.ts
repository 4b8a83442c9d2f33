import { createModel } from "#/lib/adapters/model/create-model.ts";
import { runFixer } from "#/lib/engine/fixer/run-fixer.ts";
import { loadBrief, type TestChange } from "#/test/engine/brief/load-brief.ts";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import type { PanelScript } from "#/test/support/scripted-panel.ts";

const DEFAULT_FEEDBACK_ITEM = {
  kind: "comment",
  author: "colleague",
  suggestion: null,
  location: null,
  threadId: null,
  earlier: [],
  disagreements: 0,
};

type TestFixerOptions = TestChange & Partial<PanelScript> & { canPush?: boolean };

/** Runs the fixer on `feedbackInputs`, for a change of regular files. A string item is a comment body. */
export async function runTestFixer(
  feedbackInputs: (string | object)[],
  { canPush = true, ...options }: TestFixerOptions,
) {
  const [loadedBrief, model] = await Promise.all([loadBrief(options), startPanelModel(options)]);
  const feedbackItems = feedbackInputs.map((input, index) => ({
    ...DEFAULT_FEEDBACK_ITEM,
    key: `comment:${index}`,
    url: `https://example.com/${index}`,
    ...(typeof input === "string" ? { body: input } : input),
  }));
  const fixerResult = await runFixer({
    ...loadedBrief,
    feedbackItems,
    canPush,
    model: createModel({ provider: "anthropic", apiKey: model.apiKey, baseUrl: model.url }),
    signal: new AbortController().signal,
    onEvent: () => undefined,
  });
  return { ...fixerResult, model, failureReasons: fixerResult.answers.map(({ failure }) => failure) };
}
