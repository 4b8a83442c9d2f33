const VERSION_PATTERN = /^v?(?<release>\d+(?:\.\d+)*)(?<suffix>[^+]*)/;
/** The pre-release suffixes of Semantic Versioning and of PEP 440. */
const PRERELEASE_PATTERN = /^(?:-|a|b|rc|\.dev)/;

const NUMERIC_COLLATOR = new Intl.Collator("en", { numeric: true });

/** Whether `newVersion` precedes `oldVersion`. False if either is not a version number, such as a git URL. */
export function isDowngrade(oldVersion: string, newVersion: string): boolean {
  const [oldKey, newKey] = [buildSortKey(oldVersion), buildSortKey(newVersion)];
  if (!oldKey || !newKey) return false;
  const comparisons = newKey.map((keySegment, index) =>
    NUMERIC_COLLATOR.compare(keySegment, oldKey[index] ?? ""),
  );
  return (comparisons.find((comparison) => comparison !== 0) ?? 0) < 0;
}

/**
 * Builds the sort key of `version`. Trailing zeros and build metadata do not affect the order, and a pre-release
 * precedes its release.
 */
function buildSortKey(version: string): string[] | null {
  const { release, suffix = "" } = VERSION_PATTERN.exec(version)?.groups ?? {};
  if (!release) return null;
  const segments = release.split(".");
  const significantSegments = segments.slice(0, segments.findLastIndex((segment) => segment !== "0") + 1);
  return [significantSegments.join("."), PRERELEASE_PATTERN.test(suffix) ? "0" : "1", suffix];
}
