import { posix } from "node:path";
import { type CodeLocation, isDependencyList } from "#/lib/domain/diff/change.ts";
import { type Citation, createFileLocation, type RawFinding } from "#/lib/domain/findings/finding.ts";
import { MIN_QUOTE_LENGTH, stripWhitespace } from "#/lib/domain/findings/quote.ts";
import type { ReviewScope } from "#/lib/domain/report/report.ts";
import { findBasis } from "#/lib/domain/rules/basis.ts";
import { type MaskedRepository, readLines } from "#/lib/engine/brief/masked-repository.ts";
import type { FindingOutput, LocationOutput } from "./response-schemas.ts";

/** The maximum distance between `start_line` and its correction, if the file has the quoted text more than once. */
const MAX_CORRECTION_LINES = 3;

/**
 * Verifies `reportedLocation` against the file. If `start_line` is incorrect and exactly one line of the file, or
 * exactly one nearby line, has the quoted text, that line is used. Returns null if the location cannot be verified.
 */
export async function resolveLocation(
  maskedRepository: MaskedRepository,
  reportedLocation: LocationOutput,
): Promise<CodeLocation | null> {
  const { side, start_line, end_line, line_text } = reportedLocation;
  const normalizedPath = posix.normalize(reportedLocation.path);
  const path =
    maskedRepository.change.find((file) => file.oldPath === normalizedPath && side === "base")?.path ??
    normalizedPath;
  // The items of a dependency list are numbered by index, which does not correspond to a line number in the lock
  // file.
  if (maskedRepository.change.some((file) => file.path === path && isDependencyList(file)))
    return createFileLocation(path);
  const lines = await readLines(maskedRepository, side, path);
  if (start_line <= 0)
    return lines || maskedRepository.change.some((file) => file.path === path)
      ? createFileLocation(path)
      : null;
  if (!lines) return null;

  const expectedText = stripWhitespace(line_text);
  const matchingLineNumbers = lines.flatMap((line, index) => {
    const actualText = stripWhitespace(line);
    return actualText === expectedText ||
      (expectedText.length >= MIN_QUOTE_LENGTH && actualText.includes(expectedText))
      ? [index + 1]
      : [];
  });
  const nearbyLineNumbers = matchingLineNumbers.filter(
    (line) => expectedText.length >= MIN_QUOTE_LENGTH && Math.abs(line - start_line) <= MAX_CORRECTION_LINES,
  );
  const start = matchingLineNumbers.includes(start_line)
    ? start_line
    : [matchingLineNumbers, nearbyLineNumbers].find(({ length }) => length === 1)?.[0];
  if (start === undefined) return null;
  return { path, side, start, end: Math.min(start + Math.max(end_line - start_line, 0), lines.length) };
}

/** Returns the lines that `citation` quotes, or null if they are not in its file. */
export function resolveCitation(
  maskedRepository: MaskedRepository,
  { path, side, line, quote }: Citation,
): Promise<CodeLocation | null> {
  const [firstLine = "", ...otherLines] = quote.trim().split("\n");
  const range = { start_line: line, end_line: line + otherLines.length };
  return resolveLocation(maskedRepository, { path, side, ...range, line_text: firstLine });
}

export async function validateLocations(
  maskedRepository: MaskedRepository,
  reportedLocations: LocationOutput[],
): Promise<string[]> {
  const resolvedLocations = await Promise.all(
    reportedLocations.map((reportedLocation) => resolveLocation(maskedRepository, reportedLocation)),
  );
  return reportedLocations
    .filter((_, index) => !resolvedLocations[index])
    .map(({ path, side, start_line }) => `line_text does not match ${path}:${start_line} on side ${side}.`);
}

/**
 * If the location of `findingOutput` cannot be verified, the finding is still judged, but is not anchored to a line.
 */
export async function toRawFinding(
  maskedRepository: MaskedRepository,
  scope: ReviewScope,
  findingOutput: FindingOutput,
  raisedBy: RawFinding["raisedBy"],
): Promise<RawFinding> {
  const { category, severity, confidence, title, claim, evidence, assumptions, fix, suggestion } =
    findingOutput;
  const location =
    (await resolveLocation(maskedRepository, findingOutput)) ??
    createFileLocation(posix.normalize(findingOutput.path));
  const basis = findBasis(scope, findingOutput.rests_on ?? "", location.path);
  // After a correction, `suggestion` may have been written for either range, or for one that ends at `end_line`.
  const isMoved = location.start > 0 && location.start !== findingOutput.start_line;
  return {
    raisedBy,
    location,
    category,
    severity,
    confidence,
    title,
    claim,
    evidence,
    assumptions,
    fix,
    suggestion: isMoved ? null : suggestion,
    ...(basis && { basis }),
  };
}

/** Returns an error message for each invalid item of `citations`, or one if `citations` is empty. */
export async function validateCitations(
  maskedRepository: MaskedRepository,
  findingNumber: number,
  citations: Citation[],
): Promise<string[]> {
  if (citations.length === 0) return [`Number ${findingNumber} cites nothing.`];
  const errors = citations.map(async ({ path, side, quote }) => {
    const lines = await readCitableLines(maskedRepository, side, path);
    if (!lines) return [`Number ${findingNumber} cites ${path}, which does not exist on side ${side}.`];
    if (stripWhitespace(quote).length < MIN_QUOTE_LENGTH)
      return [`Number ${findingNumber} quotes too little of ${path}.`];
    if (stripWhitespace(lines.join("\n")).includes(stripWhitespace(quote))) return [];
    return [
      `Number ${findingNumber} quotes ${JSON.stringify(quote)}, which is not in ${path} on side ${side}.`,
    ];
  });
  return (await Promise.all(errors)).flat();
}

/** Returns the lines of `path` on `side`. For a lock file, they include the dependency list in the brief. */
async function readCitableLines(
  maskedRepository: MaskedRepository,
  side: CodeLocation["side"],
  path: string,
): Promise<string[] | null> {
  const lines = await readLines(maskedRepository, side, path);
  const dependencyList = maskedRepository.change.find((file) => file.path === path && isDependencyList(file));
  return dependencyList
    ? [...dependencyList.hunks.flatMap((hunk) => hunk.lines.map(({ text }) => text)), ...(lines ?? [])]
    : lines;
}
