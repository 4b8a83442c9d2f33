import { formatFindingId, type JudgedCandidate } from "#/lib/domain/findings/finding.ts";
import type { ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import { type ReviewStageContext, runStage } from "#/lib/engine/agent/stage.ts";
import { renderSections } from "#/lib/engine/brief/data-block.ts";
import { renderAttachments } from "./attachments.ts";
import {
  type CandidateSet,
  getToolFindingInstructions,
  renderCandidates,
  renderOtherFindings,
} from "./candidate-set.ts";
import { validateCitations } from "./grounding.ts";
import { JUDGE_INSTRUCTIONS } from "./prompts/role-instructions.ts";
import {
  type AmendmentOutput,
  getByNumber,
  RESPONSE_SCHEMAS,
  validateNumberCoverage,
} from "./response-schemas.ts";

export async function runJudge(
  stageContext: ReviewStageContext,
  candidateSet: CandidateSet,
  {
    task,
    candidates,
    criticToolCalls,
  }: { task: string; candidates: JudgedCandidate[]; criticToolCalls: ToolCall[] },
): Promise<JudgedCandidate[] | null> {
  const { maskedRepository } = stageContext;
  const attachments = await renderAttachments(stageContext, candidateSet, {
    candidates,
    notes: [],
    criticToolCalls,
  });
  return runStage(stageContext, {
    role: "judge",
    task,
    instructions: renderSections([
      ["Your assignment", JUDGE_INSTRUCTIONS],
      ["Findings from tools", getToolFindingInstructions(candidates)],
      ["Findings to rule on", renderCandidates(candidates)],
      [
        "Findings that are ruled on elsewhere, for duplicate_of only",
        renderOtherFindings(candidateSet, candidates),
      ],
      ["Attached code", attachments],
    ]),
    schema: RESPONSE_SCHEMAS.rulings,
    validateOutput: async ({ rulings }) => [
      ...validateNumberCoverage("ruling", candidates, rulings),
      ...(
        await Promise.all(
          rulings.map(({ number, citations }) => validateCitations(maskedRepository, number, citations)),
        )
      ).flat(),
    ],
    async parseOutput({ rulings }) {
      const judgedCandidates = await Promise.all(
        candidates.map(async (candidate) => {
          const {
            number,
            duplicate_of,
            suggestion_holds,
            amended: amendment,
            ...ruling
          } = getByNumber(candidate.number, rulings);
          const isVerified =
            (await validateCitations(maskedRepository, number, ruling.citations)).length === 0;
          return {
            ...(isVerified && amendment ? applyAmendment(candidate, amendment) : candidate),
            ruling: {
              ...ruling,
              verified: isVerified,
              duplicateOf: duplicate_of === number ? null : duplicate_of,
              suggestionHolds: suggestion_holds,
              isClaimAmended: isVerified && Boolean(amendment?.claim),
            },
          };
        }),
      );
      const restatedNumbers = new Set<number | null>(
        judgedCandidates
          .filter(({ ruling }) => ruling.isClaimAmended && ruling.duplicateOf === null)
          .map(({ number }) => number),
      );
      return judgedCandidates.map(({ ruling, ...candidate }) => ({
        ...candidate,
        ruling: { ...ruling, isCoveredByDuplicate: restatedNumbers.has(ruling.duplicateOf) },
      }));
    },
    describeResult: (judgedCandidates) =>
      judgedCandidates.map(({ number, title, ruling }) => {
        const outcome =
          ruling && { keep: `kept as ${ruling.severity}`, drop: "dropped", note: "noted" }[ruling.outcome];
        const duplicateSuffix = ruling?.duplicateOf ? `, same as ${formatFindingId(ruling.duplicateOf)}` : "";
        return `${formatFindingId(number)} ${ruling?.verified ? `${outcome}${duplicateSuffix}` : "citation not found"}: ${title}`;
      }),
  });
}

/**
 * Empty fields of `amendment` are ignored, except `assumptions`, where empty means that the judge verified all of
 * them.
 */
function applyAmendment(candidate: JudgedCandidate, amendment: AmendmentOutput): JudgedCandidate {
  return {
    ...candidate,
    title: amendment.title || candidate.title,
    claim: amendment.claim || candidate.claim,
    evidence: amendment.evidence || candidate.evidence,
    assumptions: amendment.assumptions,
    fix: amendment.fix || candidate.fix,
  };
}
