import { describeLocation } from "#/lib/domain/findings/finding.ts";
import type { FeedbackAssessment, FeedbackItem } from "#/lib/domain/respond/feedback.ts";
import { runStage, type StageContext } from "#/lib/engine/agent/stage.ts";
import { renderSections } from "#/lib/engine/brief/data-block.ts";
import { type MaskedRepository, renderExcerptAround } from "#/lib/engine/brief/masked-repository.ts";
import { renderJsonLines } from "#/lib/engine/panel/candidate-set.ts";
import { getByNumber, validateNumberCoverage } from "#/lib/engine/panel/response-schemas.ts";
import { FIXER_RESPONSE_SCHEMAS } from "./response-schemas.ts";

export type NumberedFeedbackItem = FeedbackItem & {
  number: number;
  /** The assessor's evidence, passed to the fixer to avoid repeated tool calls. */
  assessorReasoning?: string;
};

export type AssessedItem = {
  item: NumberedFeedbackItem;
  assessment: FeedbackAssessment;
  topic: string;
  reply: string;
};

export async function runAssessor(
  stageContext: StageContext,
  items: NumberedFeedbackItem[],
  task: string,
): Promise<AssessedItem[] | null> {
  return runStage(stageContext, {
    role: "assessor",
    task,
    instructions: renderSections([
      ["Your assignment", 'You are the assessor. Answer with kind "appraisals".'],
      ["Comments", await renderFeedbackItems(stageContext.maskedRepository, items)],
    ]),
    schema: FIXER_RESPONSE_SCHEMAS.appraisals,
    validateOutput: async ({ comments }) => validateNumberCoverage("appraisal", items, comments),
    parseOutput: async ({ comments }) =>
      items.map((item) => {
        const {
          number: _,
          evidence,
          topic,
          reply,
          gain_percent,
          is_project_standard,
          is_trivial,
          ...otherFields
        } = getByNumber(item.number, comments);
        const assessment = {
          ...otherFields,
          reasoning: evidence,
          gainPercent: gain_percent,
          isProjectStandard: is_project_standard,
          isTrivial: is_trivial,
        };
        return { item, assessment, topic, reply };
      }),
    describeResult: (assessedItems) =>
      assessedItems.map(({ item, assessment, topic }) => `${item.author}, ${assessment.kind}: ${topic}`),
  });
}

export async function renderFeedbackItems(
  maskedRepository: MaskedRepository,
  items: NumberedFeedbackItem[],
): Promise<string | null> {
  const renderedItems = items.map(async ({ number, author, body, location, earlier, assessorReasoning }) => ({
    number,
    author,
    at: location && describeLocation(location),
    code_there: location && (await renderExcerptAround(maskedRepository, location)),
    earlier_in_thread: earlier,
    text: body,
    assessment: assessorReasoning,
  }));
  return renderJsonLines(await Promise.all(renderedItems));
}
