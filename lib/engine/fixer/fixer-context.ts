import type { TreeEntry } from "#/lib/adapters/git/entries.ts";
import { EFFORT_SETTINGS_BY_LEVEL } from "#/lib/domain/policy/effort.ts";
import type { StageFailure } from "#/lib/domain/report/report.ts";
import type { StageContext, StageEvent } from "#/lib/engine/agent/stage.ts";
import { toStageFailure } from "#/lib/engine/agent/stage.ts";
import { createCodeTools } from "#/lib/engine/agent/tools.ts";
import { warmCacheFirst } from "#/lib/engine/agent/warm-cache.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import type { PanelRequest } from "#/lib/engine/panel/run-panel.ts";
import { createPathValidator, type PathValidator } from "./path-validator.ts";
import { FIXER_PROMPT } from "./prompt.ts";
import { FIXER_SCHEMA } from "./response-schemas.ts";

export type FixerContextOptions = PanelRequest & {
  /** Returns the mode and the bytes of the head's entry at `path`. */
  readEntry(path: string): Promise<TreeEntry>;
};

/** The state that the assessor, the fixer and the inspector share. */
export type FixerContext = {
  /** The code before any fix, to which the comments' line numbers refer. */
  originalCode: MaskedRepository;
  validatePath: PathValidator;
  failures: StageFailure[];
  /** The reason of the most recent stage failure. */
  getLastFailureReason(): string;
  /** Creates a stage context whose tools read `maskedRepository`. */
  createStageContext(maskedRepository: MaskedRepository): StageContext;
};

export function createFixerContext({
  brief,
  maskedRepository: code,
  policy,
  model,
  readEntry,
  signal,
  onEvent,
}: FixerContextOptions): FixerContext {
  const failures: StageFailure[] = [];
  const [diff, ...remainingParts] = brief.parts;
  const documents: [string] | [string, string] =
    diff && remainingParts.length === 0 ? [brief.context, diff] : [brief.context];
  const { thinkingLevel, toolTurns } = EFFORT_SETTINGS_BY_LEVEL[policy.effort];
  const prefix = {
    model: policy.model,
    effort: thinkingLevel,
    system: FIXER_PROMPT,
    outputSchema: FIXER_SCHEMA,
    documents,
  };
  const cacheWarmingModel = warmCacheFirst(model);
  const reportEvent = async (event: StageEvent): Promise<void> => {
    if (event.status === "failed") failures.push(toStageFailure(event));
    await onEvent(event);
  };
  return {
    originalCode: code,
    validatePath: createPathValidator(policy, readEntry),
    failures,
    getLastFailureReason: () => `The model gave no usable answer. ${failures.at(-1)?.reason}`,
    createStageContext: (maskedRepository) => ({
      part: 1,
      maskedRepository,
      reportEvent,
      agent: {
        prefix: { ...prefix, tools: createCodeTools(maskedRepository) },
        model: cacheWarmingModel,
        signal,
        policy,
        maxToolTurns: toolTurns.maxCount,
      },
    }),
  };
}
