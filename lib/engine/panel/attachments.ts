import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { isLockFile } from "#/lib/domain/diff/unreadable.ts";
import type { CandidateFinding, JudgedCandidate } from "#/lib/domain/findings/finding.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";
import type { ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import type { ReviewStageContext } from "#/lib/engine/agent/stage.ts";
import { wrapInDataBlock } from "#/lib/engine/brief/data-block.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { isBundle } from "#/lib/engine/related-code/words.ts";
import { parseBriefLines } from "./brief-lines.ts";
import type { CandidateSet, HandoffNote } from "./candidate-set.ts";
import { type AttachedRange, BLOCK_SEPARATOR, findCitedLocations, renderRanges } from "./cited-code.ts";
import { findConfirmingCode } from "./confirming-code.ts";
import { findOverlappingFunctions } from "./enclosing-functions.ts";
import { type MentionMatcher, parseMentions } from "./mentions.ts";
import {
  isCallRelevant,
  parseReadRange,
  type ReplayResult,
  removeDuplicateCalls,
  replayToolCall,
} from "./recorded-calls.ts";

const ATTACHMENT_LIMITS = { contextLineCount: 20, codeCharacters: 60_000, summaryCharacters: 16_000 };

type AttachmentInput = {
  candidates: (CandidateFinding & Partial<JudgedCandidate>)[];
  notes: HandoffNote[];
  /** The critic's tool calls for this batch. They are all relevant, whether or not a finding mentions them. */
  criticToolCalls?: ToolCall[];
};

/**
 * Renders the code that a critic or a judge would otherwise fetch, each line once. `ranges` is in priority order.
 * `toolCalls` and `lookups` can concern other batches.
 */
export async function renderAttachments(
  { maskedRepository, diff }: ReviewStageContext,
  { toolCalls = [], lookups = [] }: CandidateSet,
  { candidates, notes, criticToolCalls = [] }: AttachmentInput,
): Promise<string | null> {
  // A secret can be in a file that the policy excludes from the model's input.
  const reports = candidates
    .flatMap(({ sources }) => sources)
    .filter(({ raisedBy }) => raisedBy !== "secretlint");
  const text = [
    ...reports.flatMap(({ location, title, claim, evidence, assumptions, basis }) => [
      location.path,
      title,
      claim,
      evidence,
      assumptions,
      basis ? getBasisId(basis) : "",
    ]),
    ...candidates.map(({ critique }) => critique?.reason ?? ""),
    ...notes.map(({ note }) => note),
  ].join("\n");
  const mentions = parseMentions(text);
  const citedRanges = [
    ...reports.map(({ location }) => location),
    ...(await findCitedLocations(maskedRepository, text)),
  ].filter(({ start }) => start > 0);
  const paddedRanges = citedRanges.map((range) => ({
    ...range,
    start: range.start - ATTACHMENT_LIMITS.contextLineCount,
    end: range.end + ATTACHMENT_LIMITS.contextLineCount,
  }));

  const filteredRepository = omitGeneratedHits(maskedRepository, mentions);
  const replayCalls = (calls: ToolCall[]) =>
    Promise.all(removeDuplicateCalls(calls).map((call) => replayToolCall(filteredRepository, call)));
  const findFunctions = async (ranges: CodeLocation[]) =>
    (await Promise.all(ranges.map((range) => findOverlappingFunctions(maskedRepository, range)))).flat();
  const batchLookups = lookups.filter((lookup) => candidates.some(({ number }) => number === lookup.number));
  const [confirmingCode, criticResults, reviewerResults] = await Promise.all([
    findConfirmingCode(filteredRepository, reports, batchLookups),
    replayCalls(criticToolCalls),
    replayCalls(toolCalls.filter((call) => isCallRelevant(call, mentions))),
  ]);
  const readRanges = removeDuplicateCalls(toolCalls).flatMap((call) => parseReadRange(call) ?? []);
  const ranges = [
    ...paddedRanges,
    ...listReplayedRanges(criticResults),
    ...confirmingCode.ranges,
    ...(await findFunctions(citedRanges)),
    ...confirmingCode.contextRanges,
    ...(await findFunctions(readRanges)).filter(({ name }) => mentions.hasTerm(name)),
    // Smaller ranges come first, so that a few whole files do not displace all search results.
    ...listReplayedRanges(reviewerResults).toSorted((a, b) => a.end - a.start - (b.end - b.start)),
  ];
  const summaries = [
    ...criticResults.flatMap(({ summary }) => summary ?? []),
    ...confirmingCode.summaries,
    ...reviewerResults.flatMap(({ summary }) => summary ?? []),
  ];
  const briefLines = parseBriefLines(diff ?? "");
  const body = [
    ...selectSummaries(summaries),
    ...(await renderRanges(maskedRepository, ranges, {
      maxCharacters: ATTACHMENT_LIMITS.codeCharacters,
      briefLines,
    })),
  ].join(BLOCK_SEPARATOR);
  return body ? wrapInDataBlock(body) : null;
}

function listReplayedRanges(replayResults: ReplayResult[]): AttachedRange[] {
  return replayResults.flatMap(({ ranges }) => ranges.map((range) => ({ ...range, isFromToolCall: true })));
}

/**
 * Returns a copy of `maskedRepository` whose search omits the lock files and bundles that neither `mentions` nor the
 * query names.
 */
function omitGeneratedHits(maskedRepository: MaskedRepository, mentions: MentionMatcher): MaskedRepository {
  const searchSourceFiles: MaskedRepository["head"]["search"] = async (query) => {
    const { hits, hasMore } = await maskedRepository.head.search(query);
    const isIncluded = (path: string): boolean =>
      !(isLockFile(path) || isBundle(path)) || path === query.searchPath || mentions.hasPath(path);
    return { hits: hits.filter(({ path }) => isIncluded(path)), hasMore };
  };
  return { ...maskedRepository, head: { ...maskedRepository.head, search: searchSourceFiles } };
}

/** Omits duplicates, and each summary that exceeds the remaining `ATTACHMENT_LIMITS.summaryCharacters` budget. */
function selectSummaries(summaries: string[]): string[] {
  const selectedSummaries: string[] = [];
  let remainingCharacters = ATTACHMENT_LIMITS.summaryCharacters;
  for (const summary of new Set(summaries)) {
    const characterCount = summary.length + BLOCK_SEPARATOR.length;
    if (characterCount > remainingCharacters) continue;
    selectedSummaries.push(summary);
    remainingCharacters -= characterCount;
  }
  return selectedSummaries;
}
