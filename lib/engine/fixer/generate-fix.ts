import { runStage } from "#/lib/engine/agent/stage.ts";
import { renderSections, wrapInDataBlock } from "#/lib/engine/brief/data-block.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { validateNumberCoverage } from "#/lib/engine/panel/response-schemas.ts";
import { applyEdits, type EditResult, replaceLines } from "./apply-edits.ts";
import { type NumberedFeedbackItem, renderFeedbackItems } from "./assessor.ts";
import type { FixerContext } from "./fixer-context.ts";
import type { SuggestionBlock } from "./jobs.ts";
import { FIXER_RESPONSE_SCHEMAS } from "./response-schemas.ts";
import { overlayRewrites, renderUnifiedDiff } from "./rewrites.ts";

export type GeneratedFix = Omit<EditResult, "errors"> & {
  commitSubject: string;
  repliesByNumber: Map<number, string>;
};
export type FixResult = GeneratedFix | { failure: string };

const MAX_ATTEMPTS = 2;

/** Generates a fix for `feedbackItems` and has the critic inspect it. A rejected fix is retried once. */
export async function generateFix(
  fixerContext: FixerContext,
  maskedRepository: MaskedRepository,
  feedbackItems: NumberedFeedbackItem[],
  task: string,
): Promise<FixResult> {
  const comments = await renderFeedbackItems(fixerContext.originalCode, feedbackItems);
  let rejectionReason: string | null = null;
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt += 1) {
    const stageInput = { task: `${task}.${attempt}`, comments };
    const fix = await runFixerStage(
      fixerContext,
      maskedRepository,
      feedbackItems,
      stageInput,
      rejectionReason,
    );
    if ("failure" in fix) return fix;
    const inspection = await runInspectorStage(fixerContext, maskedRepository, fix, stageInput);
    if (!inspection) return { failure: fixerContext.getLastFailureReason() };
    if (inspection.isApproved) return fix;
    rejectionReason = inspection.reason;
  }
  return { failure: `My fix did not pass my own check: ${rejectionReason}` };
}

/**
 * Applies the suggestion block's `text` verbatim at `location`. Returns a `failure` if the edit is invalid or rejected.
 */
export async function applySuggestion(
  fixerContext: FixerContext,
  maskedRepository: MaskedRepository,
  feedbackItems: NumberedFeedbackItem[],
  { location, text }: SuggestionBlock,
  task: string,
): Promise<FixResult> {
  const { errors, ...appliedEdits } = await replaceLines(
    maskedRepository,
    location,
    text,
    fixerContext.validatePath,
  );
  if (errors.length > 0) return { failure: errors.join(" ") };
  const fix: GeneratedFix = {
    ...appliedEdits,
    commitSubject: `Apply a suggestion to ${location.path}`,
    repliesByNumber: new Map(feedbackItems.map(({ number }) => [number, "Applied as it was written."])),
  };
  const inspection = await runInspectorStage(fixerContext, maskedRepository, fix, {
    task,
    comments: await renderFeedbackItems(fixerContext.originalCode, feedbackItems),
  });
  if (!inspection) return { failure: fixerContext.getLastFailureReason() };
  return inspection.isApproved
    ? fix
    : { failure: `The suggestion cannot go in as it is written: ${inspection.reason}` };
}

type StageInput = { task: string; comments: string | null };

async function runFixerStage(
  fixerContext: FixerContext,
  maskedRepository: MaskedRepository,
  feedbackItems: NumberedFeedbackItem[],
  { task, comments }: StageInput,
  rejectionReason: string | null,
): Promise<FixResult> {
  const fixResult = await runStage(fixerContext.createStageContext(maskedRepository), {
    role: "fixer",
    task,
    instructions: renderSections([
      ["Your assignment", 'You are the fixer. Answer with kind "fix".'],
      ["Comments to resolve", comments],
      [
        "Why the previous attempt was rejected (none of its edits were applied)",
        rejectionReason && wrapInDataBlock(rejectionReason),
      ],
    ]),
    schema: FIXER_RESPONSE_SCHEMAS.fix,
    validateOutput: async ({ cannot: declineReason, edits, replies }) =>
      declineReason
        ? []
        : [
            ...(await applyEdits(maskedRepository, edits, fixerContext.validatePath)).errors,
            ...validateNumberCoverage("reply", feedbackItems, replies),
          ],
    async parseOutput({ cannot: declineReason, edits, subject, replies }): Promise<FixResult> {
      if (declineReason) return { failure: declineReason };
      const { errors, ...appliedEdits } = await applyEdits(
        maskedRepository,
        edits,
        fixerContext.validatePath,
      );
      if (errors.length > 0) return { failure: `My fix could not be used. ${errors.join(" ")}` };
      return {
        ...appliedEdits,
        commitSubject: subject,
        repliesByNumber: new Map(replies.map(({ number, reply }) => [number, reply])),
      };
    },
    describeResult: (fix) =>
      "failure" in fix ? [fix.failure] : fix.patches.map(({ kind, path }) => `${kind} ${path}`),
  });
  return fixResult ?? { failure: fixerContext.getLastFailureReason() };
}

async function runInspectorStage(
  fixerContext: FixerContext,
  maskedRepository: MaskedRepository,
  { rewrites, commitSubject, repliesByNumber }: GeneratedFix,
  { task, comments }: StageInput,
): Promise<{ isApproved: boolean; reason: string } | null> {
  return runStage(fixerContext.createStageContext(overlayRewrites(maskedRepository, rewrites)), {
    role: "critic",
    task,
    instructions: renderSections([
      ["Your assignment", 'You are the inspector. Answer with kind "inspection".'],
      ["Comments that the patch must resolve, with the code before the patch", comments],
      [
        "The commit subject and the replies",
        wrapInDataBlock([commitSubject, ...repliesByNumber.values()].join("\n")),
      ],
      ["The patch", wrapInDataBlock(await renderUnifiedDiff(maskedRepository, rewrites))],
    ]),
    schema: FIXER_RESPONSE_SCHEMAS.inspection,
    validateOutput: async () => [],
    parseOutput: async ({ reason, does_what_was_asked, does_nothing_else }) => ({
      isApproved: does_what_was_asked && does_nothing_else,
      reason,
    }),
    describeResult: ({ isApproved, reason }) => [`${isApproved ? "passed" : "turned down"}: ${reason}`],
  });
}
