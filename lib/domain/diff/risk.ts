/** A file of one part, with the length of its rendered diff in that part. */
export type PartFile = { path: string; characterCount: number };

const NON_PRODUCTION_PATH_PATTERN =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|fixtures?|examples?|docs?|locales?)\/|[._](?:test|spec)\.|\.(?:md|rst|adoc|snap)$/i;
const SENSITIVE_PATH_PATTERN =
  /auth(?!ors?\b)|login|session|passw|secret|credential|crypt|permission|security|payment|billing|migration|\.sql$|^\.github\/|dockerfile/i;

/** Returns 2 if `path` is security-sensitive or protected, 0 for tests and documentation, and 1 otherwise. */
function getRiskLevel(path: string, isProtectedPath: (path: string) => boolean): number {
  if (isProtectedPath(path)) return 2;
  if (NON_PRODUCTION_PATH_PATTERN.test(path)) return 0;
  return SENSITIVE_PATH_PATTERN.test(path) ? 2 : 1;
}

/** Sorts `parts` by the highest risk level of their files, then by the mean level of their diff. The sort is stable. */
export function sortByRisk<Part extends { files: PartFile[] }>(
  parts: Part[],
  isProtectedPath: (path: string) => boolean,
): Part[] {
  const scoredParts = parts.map((part) => {
    let [maxLevel, weightedSum, totalCharacterCount] = [0, 0, 0];
    for (const { path, characterCount } of part.files) {
      const level = getRiskLevel(path, isProtectedPath);
      maxLevel = Math.max(maxLevel, level);
      weightedSum += level * characterCount;
      totalCharacterCount += characterCount;
    }
    return { part, maxLevel, meanLevel: weightedSum / Math.max(totalCharacterCount, 1) };
  });
  return scoredParts
    .toSorted((a, b) => b.maxLevel - a.maxLevel || b.meanLevel - a.meanLevel)
    .map(({ part }) => part);
}
