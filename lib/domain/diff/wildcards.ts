import picomatch from "picomatch";

/** Represents `*` within a path segment, and `**` across segments. */
const ANY_SEQUENCE = Symbol();

type MatchStep = ((item: string) => boolean) | typeof ANY_SEQUENCE;

const TOKEN_PATTERN = /\*+|\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;

/**
 * Matches a whole path against a git wildcard `pattern`. A regular expression would backtrack in O(n^k) for k stars, so
 * one long file name in a pull request could block the process.
 */
export function createWildcardMatcher(pattern: string): (path: string) => boolean {
  // A trailing `**` matches the contents of a directory, but not the directory itself.
  const patternSegments = pattern.replace(/(?<=^|\/)\*\*$/, "**/*").split("/");
  const steps = patternSegments.map((segment) =>
    segment === "**" ? ANY_SEQUENCE : createSegmentMatcher(segment),
  );
  return (path) => matchesSteps(steps, path.split("/"));
}

function createSegmentMatcher(pattern: string): MatchStep {
  if (!/[*?[\\]/.test(pattern)) return (segment) => segment === pattern;
  const steps = (pattern.match(TOKEN_PATTERN) ?? []).map(compileToken);
  return (segment) => matchesSteps(steps, segment);
}

function compileToken(token: string): MatchStep {
  if (token.startsWith("*")) return ANY_SEQUENCE;
  if (token === "?") return () => true;
  if (!token.startsWith("[") || token === "[") return (char) => char === token.at(-1);
  // The prefix keeps picomatch from treating a leading dot specially.
  const isInClass = picomatch(`x${token}`, { posix: true });
  return (char) => isInClass(`x${char}`);
}

/**
 * Whether `items` match `steps`. On a mismatch, only the latest wildcard backtracks, because it can consume anything
 * that an earlier one could.
 */
function matchesSteps(steps: MatchStep[], items: ArrayLike<string>): boolean {
  let stepIndex = 0;
  let backtrackPoint: { stepIndex: number; end: number } | undefined;
  for (let itemIndex = 0; itemIndex < items.length;) {
    const step = steps[stepIndex];
    if (step === ANY_SEQUENCE) backtrackPoint = { stepIndex: ++stepIndex, end: itemIndex };
    else if (step?.(items[itemIndex] as string)) [stepIndex, itemIndex] = [stepIndex + 1, itemIndex + 1];
    else if (backtrackPoint) [stepIndex, itemIndex] = [backtrackPoint.stepIndex, ++backtrackPoint.end];
    else return false;
  }
  return steps.slice(stepIndex).every((step) => step === ANY_SEQUENCE);
}
