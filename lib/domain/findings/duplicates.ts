import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { formatCodeSpan } from "#/lib/domain/markdown/markdown.ts";
import { type CandidateFinding, describeLocation, isFromTool, type RawFinding } from "./finding.ts";
import { compareSeverity } from "./severity.ts";

type ComparableFinding = Pick<RawFinding, "location" | "category" | "title" | "claim">;

const MIN_WORD_SIMILARITY = 0.5;
const MIN_SAME_LINE_WORD_SIMILARITY = 0.25;

/** The minimum fraction of a report's words that a claim must contain for the report to be redundant. */
const MIN_WORD_COVERAGE = 0.8;

/**
 * A false positive discards a finding, so the location, category and text of `a` and `b` must all match. The judge
 * decides uncertain cases.
 */
export function isCertainDuplicate(a: ComparableFinding, b: ComparableFinding): boolean {
  const isSameKind = a.category === b.category || a.title.toLowerCase() === b.title.toLowerCase();
  // Without a line number, two findings may differ only in one name, such as that of a package in a lock file.
  const minSimilarity = a.location.start === 0 ? 1 : MIN_WORD_SIMILARITY;
  return (
    isSameKind &&
    areLocationsOverlapping(a.location, b.location) &&
    computeWordSimilarity(a, b) >= minSimilarity
  );
}

/**
 * One reviewer's findings on a line are distinct defects, so `finding` matches only a `candidate` of other reviewers.
 */
function isSameLineDuplicate(candidate: CandidateFinding, finding: RawFinding): boolean {
  return (
    [finding, ...candidate.sources].every((source) => !isFromTool(source)) &&
    candidate.sources.every(({ raisedBy }) => raisedBy !== finding.raisedBy) &&
    areSimilarOnSameLine(candidate, finding)
  );
}

function areSimilarOnSameLine(a: ComparableFinding, b: ComparableFinding): boolean {
  return (
    a.category === b.category &&
    a.location.start > 0 &&
    a.location.start === b.location.start &&
    areLocationsOverlapping(a.location, b.location) &&
    computeWordSimilarity(a, b) >= MIN_SAME_LINE_WORD_SIMILARITY
  );
}

/** Applies the conditions of `mergeRawFindings` for different reviewers to the independently raised `a` and `b`. */
export function isIndependentDuplicate(a: ComparableFinding, b: ComparableFinding): boolean {
  return (isCertainDuplicate(a, b) || areSimilarOnSameLine(a, b)) && !hasDistinctCodeWords(a, b);
}

/** Whether the claims of `a` and `b` each name code that the other finding does not. */
export function hasDistinctCodeWords(a: ComparableFinding, b: ComparableFinding): boolean {
  return !areCodeWordsCovered(a, b) && !areCodeWordsCovered(b, a);
}

/**
 * Appends the claim and the fix of each of `reports` that `finding` does not already state, so that merging is
 * lossless.
 */
export function appendUnstatedClaims<MergedFinding extends CandidateFinding>(
  finding: MergedFinding,
  reports: Omit<RawFinding, "raisedBy">[],
): MergedFinding {
  const mergedFinding = { ...finding };
  for (const report of reports) {
    if (isStatedBy(report, mergedFinding)) continue;
    const label = areLocationsOverlapping(mergedFinding.location, report.location)
      ? "Also"
      : `Also, at ${formatCodeSpan(describeLocation(report.location))}`;
    mergedFinding.claim += `\n\n${label}: ${report.claim}`;
    if (!mergedFinding.fix.includes(report.fix)) mergedFinding.fix += `\n\n${report.fix}`;
  }
  return mergedFinding;
}

/**
 * Whether `finding` already states `report`. Two claims that differ only in an identifier describe different defects,
 * so every word in a code span must be covered.
 */
function isStatedBy(report: ComparableFinding, finding: ComparableFinding): boolean {
  const [words, statedWords] = [extractWords(report), extractWords(finding)];
  return (
    words.intersection(statedWords).size >= MIN_WORD_COVERAGE * words.size &&
    areCodeWordsCovered(report, finding)
  );
}

/** Whether `finding` contains every word of the code spans in the claim of `report`. */
function areCodeWordsCovered(report: ComparableFinding, finding: ComparableFinding): boolean {
  const codeWords = extractWords({ title: "", claim: report.claim.match(/`[^`]+`/g)?.join(" ") ?? "" });
  return codeWords.isSubsetOf(extractWords(finding));
}

/**
 * Merges the duplicates among `rawFindings` into candidates, numbered from `firstNumber` in descending severity. The
 * judge can merge candidates but cannot split one, so two findings stay separate if each names code that the other does
 * not.
 */
export function mergeRawFindings(rawFindings: RawFinding[], firstNumber: number): CandidateFinding[] {
  const candidates: CandidateFinding[] = [];
  for (const rawFinding of rawFindings.toSorted((a, b) => compareSeverity(a.severity, b.severity))) {
    const duplicate = candidates.find(
      (candidate) =>
        (isCertainDuplicate(candidate, rawFinding) || isSameLineDuplicate(candidate, rawFinding)) &&
        !hasDistinctCodeWords(candidate, rawFinding),
    );
    if (duplicate) {
      duplicate.sources.push(rawFinding);
      duplicate.basis ??= rawFinding.basis;
    } else candidates.push(createCandidate(rawFinding, firstNumber + candidates.length));
  }
  return candidates;
}

export function createCandidate(source: RawFinding, number: number): CandidateFinding {
  const { raisedBy: _, ...findingFields } = source;
  return { ...findingFields, number, sources: [source] };
}

export function areLocationsOverlapping(a: CodeLocation, b: CodeLocation): boolean {
  return a.path === b.path && a.side === b.side && a.start <= b.end && b.start <= a.end;
}

function computeWordSimilarity(a: ComparableFinding, b: ComparableFinding): number {
  const [wordsA, wordsB] = [extractWords(a), extractWords(b)];
  const sharedWordCount = wordsA.intersection(wordsB).size;
  return sharedWordCount / (wordsA.size + wordsB.size - sharedWordCount);
}

function extractWords({ title, claim }: Pick<ComparableFinding, "title" | "claim">): Set<string> {
  return new Set(`${title} ${claim}`.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu));
}
