import { mergeRawFindings } from "#/lib/domain/findings/duplicates.ts";
import {
  type CandidateFinding,
  describeLocation,
  getCustomReviewerName,
  isFromTool,
  type JudgedCandidate,
  type KnownFinding,
  type KnownNote,
  type PanelReviewer,
  type RawFinding,
} from "#/lib/domain/findings/finding.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";
import type { ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import { wrapInDataBlock } from "#/lib/engine/brief/data-block.ts";
import type { CandidateLookup } from "./lookups.ts";
import { TOOL_FINDING_INSTRUCTIONS } from "./prompts/role-instructions.ts";
import type { ReviewerResult } from "./reviewer.ts";
import { splitCandidates } from "./split-candidates.ts";

/** The maximum number of findings that the critic can add to one batch, excluding those from handoff notes. */
const MAX_CRITIC_ADDITIONS = 2;

/** A note that the reviewer `from` hands off. Its `number` is reserved for the finding that may result from it. */
export type HandoffNote = { number: number; from: PanelReviewer; note: string };

/** The input of the critic and the judge for one part. */
export type CandidateSet = {
  candidates: CandidateFinding[];
  /** The handoff notes. This key, `soFar` and `known` are stored in a review's progress. */
  leads: HandoffNote[];
  /** The candidates of this part and all preceding parts, for the judge's duplicate detection. */
  soFar: CandidateFinding[];
  /** The findings and notes of earlier iterations in their current state, which can be newer than a retry's context. */
  known: (KnownFinding | KnownNote)[];
  nextNumber: number;
  /**
   * The tool calls of the reviewers that reported a finding or a handoff note. Absent in progress that an earlier
   * release stored.
   */
  toolCalls?: ToolCall[];
  /** The searches that reviewers requested for `candidates`. Absent in progress that an earlier release stored. */
  lookups?: CandidateLookup[];
};

/** `leads` is the stored key of the handoff notes. */
export type BatchItems = {
  candidates: CandidateFinding[];
  leads: HandoffNote[];
  /** The numbers for the findings that the critic adds. Absent in progress that an earlier release stored. */
  reservedNumbers?: number[];
};

export type BatchedCandidates = { candidateSet: CandidateSet; batches: BatchItems[] };

/** Merges and numbers the findings in one part's `reviews` and `evidence`, and splits them into batches. */
export function batchCandidates(
  reviews: ReviewerResult[],
  previousSet: Pick<CandidateSet, "soFar" | "known" | "nextNumber">,
  evidence: RawFinding[] = [],
): BatchedCandidates {
  const candidates = mergeRawFindings(
    [...reviews.flatMap(({ findings }) => findings), ...evidence],
    previousSet.nextNumber,
  );
  const firstNoteNumber = previousSet.nextNumber + candidates.length;
  const numberedNotes = reviews
    .flatMap(({ reviewer, handoffNotes }) => handoffNotes.map((note) => ({ from: reviewer, note })))
    .map((handoffNote, index) => ({ ...handoffNote, number: firstNoteNumber + index }));
  const firstReservedNumber = firstNoteNumber + numberedNotes.length;
  const batches = splitCandidates({ candidates, leads: numberedNotes }).map((batchItems, batchIndex) => ({
    ...batchItems,
    reservedNumbers: Array.from(
      { length: MAX_CRITIC_ADDITIONS },
      (_, index) => firstReservedNumber + batchIndex * MAX_CRITIC_ADDITIONS + index,
    ),
  }));
  const lookupsByFinding = new Map(reviews.flatMap((review) => [...review.lookupsByFinding]));
  const candidateSet = {
    candidates,
    leads: numberedNotes,
    known: previousSet.known,
    soFar: [...previousSet.soFar, ...candidates],
    nextNumber: firstReservedNumber + batches.length * MAX_CRITIC_ADDITIONS,
    toolCalls: reviews
      .filter(({ findings, handoffNotes }) => findings.length + handoffNotes.length > 0)
      .flatMap(({ toolCalls }) => toolCalls),
    lookups: candidates.flatMap(({ number, sources }) =>
      sources
        .flatMap((source) => lookupsByFinding.get(source) ?? [])
        .map((lookup) => ({ ...lookup, number })),
    ),
  };
  return { candidateSet, batches };
}

export function renderCandidates(candidates: (CandidateFinding & Partial<JudgedCandidate>)[]): string | null {
  return renderJsonLines(
    candidates.map(
      ({ number, severity, category, location, title, claim, evidence, assumptions, ...otherFields }) => ({
        number,
        severity,
        confidence: otherFields.confidence,
        category,
        at: describeLocation(location),
        title,
        claim,
        evidence,
        assumptions,
        fix: otherFields.fix,
        suggestion: otherFields.suggestion,
        also_reported: renderOtherSources(otherFields.sources),
        tool: otherFields.sources.find(isFromTool)?.raisedBy,
        rests_on: otherFields.basis && getBasisId(otherFields.basis),
        custom_reviewer: otherFields.sources.flatMap(
          ({ raisedBy }) => getCustomReviewerName(raisedBy) ?? [],
        )[0],
        critic: otherFields.critique ?? undefined,
      }),
    ),
  );
}

/** Returns the distinct reports of `sources` after the first. Reviewers of several parts can submit identical ones. */
function renderOtherSources(sources: RawFinding[]): object[] | undefined {
  const reports = sources.map(({ title, claim, evidence, assumptions, fix }) => ({
    title,
    claim,
    evidence,
    assumptions,
    fix,
  }));
  const [, ...otherReports] = new Map(reports.map((report) => [JSON.stringify(report), report])).values();
  return otherReports.length > 0 ? otherReports : undefined;
}

export function getToolFindingInstructions(candidates: CandidateFinding[]): string | null {
  return candidates.some(({ sources }) => sources.some(isFromTool)) ? TOOL_FINDING_INSTRUCTIONS : null;
}

/** Summarises the findings of `candidateSet` outside `batch`, including those of earlier iterations. */
export function renderOtherFindings(candidateSet: CandidateSet, batch: CandidateFinding[]): string | null {
  const existingFindings = [...candidateSet.known, ...candidateSet.soFar];
  return renderJsonLines(
    existingFindings
      .filter((existingFinding) => batch.every(({ number }) => number !== existingFinding.number))
      .map(({ number, location, title, claim, ...otherFields }) => ({
        number,
        status: "status" in otherFields ? otherFields.status : undefined,
        at: describeLocation(location),
        title,
        claim,
      })),
  );
}

export function renderJsonLines(records: object[]): string | null {
  return records.length > 0
    ? wrapInDataBlock(records.map((record) => JSON.stringify(record)).join("\n"))
    : null;
}
