import {
  COMBINED_REVIEWER,
  describeLocation,
  getCustomReviewerName,
  type PanelReviewer,
  type RawFinding,
  type ReviewerRole,
} from "#/lib/domain/findings/finding.ts";
import { recordToolCalls, type ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import { type ReviewStageContext, runStage } from "#/lib/engine/agent/stage.ts";
import {
  buildCombinedInstructions,
  getDefaultField,
  getFieldForCategory,
  type ReviewerFields,
} from "./combined-reviewer.ts";
import { toRawFinding, validateLocations } from "./grounding.ts";
import { parseLookups } from "./lookups.ts";
import { type LookupOutput, RESPONSE_SCHEMAS } from "./response-schemas.ts";

export type ReviewerResult = {
  /** The reviewer field to which `handoffNotes` are attributed. */
  reviewer: PanelReviewer;
  findings: RawFinding[];
  /** The searches that the reviewer requested for each of `findings`. */
  lookupsByFinding: Map<RawFinding, LookupOutput[]>;
  handoffNotes: string[];
  positiveRemarks: string[];
  walkthrough: string;
  toolCalls: ToolCall[];
};

/** Only a custom reviewer has `customInstructions`. */
export type ReviewerAssignment = {
  fields: ReviewerFields;
  shouldWriteWalkthrough: boolean;
  customInstructions?: string;
};

const WALKTHROUGH_INSTRUCTIONS =
  " Also write the walkthrough: what this diff does, in two to four sentences, for someone who has not " +
  "read it. Describe behaviour, not files, and do not evaluate it. After those sentences, add one line for each of " +
  'the most important changed files, at most ten, in the form "- `path`: what changes, in a few words".';

/** With more than one of `fields`, this runs the combined reviewer. */
export function runReviewer(
  stageContext: ReviewStageContext,
  { fields, shouldWriteWalkthrough, customInstructions }: ReviewerAssignment,
): Promise<ReviewerResult | null> {
  const [role, instructions]: [ReviewerRole, string] =
    fields.length > 1
      ? [COMBINED_REVIEWER, buildCombinedInstructions(fields)]
      : [fields[0], `You are the ${getCustomReviewerName(fields[0]) ?? fields[0]} reviewer.`];
  const customFieldInstructions = customInstructions
    ? `\n\nThe maintainers added you to the panel, and define your field as follows. Report only within it.\n\n${customInstructions}`
    : "";
  const toolCalls: ToolCall[] = [];
  return runStage(recordToolCalls(stageContext, toolCalls), {
    role,
    instructions: `# Your assignment\n\n${instructions} Answer with kind "review".${shouldWriteWalkthrough ? WALKTHROUGH_INSTRUCTIONS : ""}${customFieldInstructions}`,
    schema: RESPONSE_SCHEMAS.review,
    validateOutput: ({ findings }) => validateLocations(stageContext.maskedRepository, findings),
    async parseOutput(response) {
      const { maskedRepository, scope } = stageContext;
      const lookupEntries = response.findings.map(
        async (findingOutput): Promise<[RawFinding, LookupOutput[]]> => [
          await toRawFinding(
            maskedRepository,
            scope,
            findingOutput,
            getFieldForCategory(findingOutput.category, fields),
          ),
          parseLookups(findingOutput),
        ],
      );
      const lookupsByFinding = new Map(await Promise.all(lookupEntries));
      return {
        reviewer: getDefaultField(fields),
        findings: [...lookupsByFinding.keys()],
        lookupsByFinding,
        handoffNotes: response.handoff_notes.filter((note) => note.trim()),
        positiveRemarks: response.positives.filter((positiveRemark) => positiveRemark.trim()).slice(0, 1),
        walkthrough: shouldWriteWalkthrough ? response.walkthrough.trim() : "",
        toolCalls,
      };
    },
    describeResult: ({ findings, handoffNotes }) => [
      ...findings.map(
        ({ severity, location, title }) => `${severity} ${describeLocation(location)}: ${title}`,
      ),
      ...handoffNotes.map((note) => `handoff: ${note}`),
    ],
  });
}
