import { createCandidate } from "#/lib/domain/findings/duplicates.ts";
import { type Critique, formatFindingId, type JudgedCandidate } from "#/lib/domain/findings/finding.ts";
import { type ReviewStageContext, runStage } from "#/lib/engine/agent/stage.ts";
import { renderSections } from "#/lib/engine/brief/data-block.ts";
import { renderAttachments } from "./attachments.ts";
import {
  type BatchItems,
  type CandidateSet,
  getToolFindingInstructions,
  type HandoffNote,
  renderCandidates,
  renderJsonLines,
  renderOtherFindings,
} from "./candidate-set.ts";
import { toRawFinding, validateLocations } from "./grounding.ts";
import { type CandidateLookup, parseLookups } from "./lookups.ts";
import { CRITIC_INSTRUCTIONS, renderCriticAdditionInstructions } from "./prompts/role-instructions.ts";
import {
  type FindingOutput,
  getByNumber,
  RESPONSE_SCHEMAS,
  validateNumberCoverage,
} from "./response-schemas.ts";

export type CandidateBatch = BatchItems & { task: string };

/** The stored key `held` is true if the critic confirmed the note. */
export type CheckedHandoffNote = HandoffNote & { held: boolean; reason: string };

export type CriticResult = { candidates: JudgedCandidate[]; leads: CheckedHandoffNote[] };

/** `lookups` are the searches that the critic requested for its own findings, to be run for the judge. */
type CriticOutput = CriticResult & { lookups: CandidateLookup[] };

/** A finding that the critic raises, for a handoff note or as an addition. */
type CriticFinding = { finding: FindingOutput; number: number; reason: string; isAddition: boolean };

const ADDITION_REASON = "The critic found this defect while checking another finding.";

export async function runCritic(
  stageContext: ReviewStageContext,
  candidateSet: CandidateSet,
  { task, candidates, leads: handoffNotes, reservedNumbers = [] }: CandidateBatch,
): Promise<CriticOutput | null> {
  const attachments = await renderAttachments(stageContext, candidateSet, {
    candidates,
    notes: handoffNotes,
  });
  const isFromNote = ({ note_number }: FindingOutput): boolean =>
    handoffNotes.some(({ number }) => number === note_number);
  return runStage(stageContext, {
    role: "critic",
    task,
    instructions: renderSections([
      ["Your assignment", CRITIC_INSTRUCTIONS],
      [
        "Other defects",
        reservedNumbers.length > 0 && renderCriticAdditionInstructions(reservedNumbers.length),
      ],
      ["Findings from tools", getToolFindingInstructions(candidates)],
      ["Findings to test", renderCandidates(candidates)],
      ["Handoff notes to follow up", renderJsonLines(handoffNotes)],
      [
        "Findings that are tested elsewhere",
        handoffNotes.length > 0 && renderOtherFindings(candidateSet, candidates),
      ],
      ["Attached code", attachments],
    ]),
    schema: RESPONSE_SCHEMAS.critique,
    validateOutput: async ({ opinions, findings }) => [
      ...validateNumberCoverage("opinion", [...candidates, ...handoffNotes], opinions),
      ...validateNumberCoverage(
        "finding with note_number",
        handoffNotes.filter(({ number }) => isConfirmed(number, opinions)),
        addNoteNumbers(findings),
      ),
      // A correction costs a turn, so an added finding with an invalid location is only anchored to its file.
      ...(await validateLocations(stageContext.maskedRepository, findings.filter(isFromNote))),
    ],
    async parseOutput({ opinions, findings }) {
      const critiquedCandidates: JudgedCandidate[] = candidates.map((candidate) => {
        const { opinion, severity, reason } = getByNumber(candidate.number, opinions);
        return { ...candidate, critique: { opinion, severity, reason }, ruling: null };
      });
      const criticFindings: CriticFinding[] = [];
      const checkedNotes: CheckedHandoffNote[] = [];
      for (const handoffNote of handoffNotes) {
        const { number } = handoffNote;
        const { reason } = getByNumber(number, opinions);
        const finding = isConfirmed(number, opinions) ? getByNumber(number, addNoteNumbers(findings)) : null;
        checkedNotes.push({ ...handoffNote, held: finding !== null, reason });
        if (finding) criticFindings.push({ finding, number, reason, isAddition: false });
      }
      for (const [index, finding] of findings.filter((finding) => !isFromNote(finding)).entries()) {
        const number = reservedNumbers[index];
        if (number === undefined) break;
        criticFindings.push({ finding, number, reason: ADDITION_REASON, isAddition: true });
      }
      const criticCandidates = await Promise.all(
        criticFindings.map((criticFinding) => createCriticCandidate(stageContext, task, criticFinding)),
      );
      return {
        candidates: [...critiquedCandidates, ...criticCandidates],
        leads: checkedNotes,
        lookups: criticFindings.flatMap(({ finding, number }) =>
          parseLookups(finding).map((lookup) => ({ ...lookup, number })),
        ),
      };
    },
    describeResult: (criticResult) => [
      ...criticResult.candidates.map(
        ({ number, title, critique }) => `${formatFindingId(number)} ${critique?.opinion}: ${title}`,
      ),
      ...criticResult.leads
        .filter(({ held: isNoteConfirmed }) => !isNoteConfirmed)
        .map(({ note }) => `not confirmed: ${note}`),
    ],
  });
}

async function createCriticCandidate(
  { maskedRepository, scope, part }: ReviewStageContext,
  task: string,
  { finding, number, reason, isAddition }: CriticFinding,
): Promise<JudgedCandidate> {
  const candidate = createCandidate(await toRawFinding(maskedRepository, scope, finding, "critic"), number);
  return {
    ...candidate,
    criticOrigin: { batchId: `${part}/${task}`, isAddition },
    critique: { opinion: "upheld", severity: candidate.severity, reason },
    ruling: null,
  };
}

function isConfirmed(noteNumber: number, opinions: (Critique & { number: number })[]): boolean {
  return opinions.some(({ number, opinion }) => number === noteNumber && opinion !== "rejected");
}

function addNoteNumbers(findings: FindingOutput[]): (FindingOutput & { number: number })[] {
  return findings.map((finding) => ({ ...finding, number: finding.note_number ?? 0 }));
}
