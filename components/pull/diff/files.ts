import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { compareSeverity, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import type { PublicFile } from "#/lib/domain/report/public-scope.ts";
import type { FindingLocation } from "#/lib/server/api/routers/pulls/code/finding-locations.ts";
import type { HunkResponse, LineResponse } from "#/lib/server/api/routers/pulls/code/hunks.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";

/** `change` is null for a file that has a finding and is not part of the change. */
export type ListedFile = { path: string; change: PublicFile | null; findings: FindingResponse[] };

/** Sorts files with open findings first, by severity, then files with other findings. Ties retain git's order. */
export function listFiles(
  files: PublicFile[],
  findingLocations: FindingLocation[],
  findings: FindingResponse[],
): ListedFile[] {
  const filesByPath = new Map<string, ListedFile>(
    files.map((change) => [change.path, { path: change.path, change, findings: [] }]),
  );
  for (const finding of sortBySeverity(findings)) {
    const location = findingLocations.find(({ number }) => number === finding.number)?.location;
    if (!location) continue;
    const renamedFile = filesByPath.has(location.path)
      ? null
      : files.find(({ oldPath }) => oldPath === location.path);
    const path = renamedFile?.path ?? location.path;
    const file = filesByPath.get(path) ?? { path, change: null, findings: [] };
    filesByPath.set(path, { ...file, findings: [...file.findings, { ...finding, location }] });
  }
  return [...filesByPath.values()].toSorted((a, b) => {
    const [firstFinding, secondFinding] = [listOpenFindings(a)[0], listOpenFindings(b)[0]];
    if (firstFinding && secondFinding) return compareSeverity(firstFinding.severity, secondFinding.severity);
    return getSortRank(a) - getSortRank(b);
  });
}

export function listOpenFindings({ findings }: ListedFile): FindingResponse[] {
  return findings.filter(({ status }) => status === "open");
}

function getSortRank(file: ListedFile): number {
  if (listOpenFindings(file).length > 0) return 0;
  if (file.findings.length > 0) return 1;
  return file.change?.read ? 2 : 3;
}

export function isLineInLocation(
  { side, start: startLine, end: endLine }: CodeLocation,
  { oldNumber, newNumber }: LineResponse,
): boolean {
  const lineNumber = side === "head" ? newNumber : oldNumber;
  return lineNumber !== null && lineNumber >= startLine && lineNumber <= endLine;
}

/** Returns the last displayed line of `location`, below which the finding is rendered. */
export function findAnchorLine(hunks: HunkResponse[], location: CodeLocation): LineResponse | undefined {
  return hunks.flatMap(({ lines }) => lines).findLast((line) => isLineInLocation(location, line));
}
