import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";

/**
 * Returns the walkthroughs of `iterations` from the last full review onward, because later iterations describe only new
 * changes.
 */
export function collectWalkthroughs(iterations: IterationSummary[]): string[][] {
  const iterationsWithWalkthrough = iterations.filter(({ outcome }) => outcome?.walkthrough.length);
  const startIndex = Math.max(
    iterationsWithWalkthrough.findLastIndex(({ triggers }) => triggers.full),
    0,
  );
  const walkthroughs: string[][] = [];
  let previousIteration: IterationSummary | undefined;
  for (const iteration of iterationsWithWalkthrough.slice(startIndex)) {
    // A continuation describes other parts of the same change.
    const isContinuation =
      previousIteration?.status === "incomplete" && previousIteration.head === iteration.head;
    const earlierPartTexts = (isContinuation && walkthroughs.pop()) || [];
    walkthroughs.push([...earlierPartTexts, ...(iteration.outcome?.walkthrough ?? [])]);
    previousIteration = iteration;
  }
  return walkthroughs;
}
