import type { FilePatch, Splice } from "#/lib/domain/diff/splice.ts";
import type { FixRewrite } from "#/lib/domain/pull/action.ts";
import type { FixCommit } from "./feedback.ts";

export type RewriteResult = { commits: FixCommit[] } | { error: string };

/** Returns a copy of the held `originalCommits` with a user's `rewrites` applied. */
export function rewriteFixes(originalCommits: FixCommit[], rewrites: FixRewrite[]): RewriteResult {
  const commits = structuredClone(originalCommits);
  // Locate all splices first, because each rewrite shifts the line numbers that later rewrites refer to.
  const locatedRewrites = rewrites.map((rewrite) => {
    const patch = commits[rewrite.commit]?.patches.find(({ path }) => path === rewrite.path);
    return { ...rewrite, patch, splice: patch?.splices.find(({ at }) => at === rewrite.line) };
  });
  for (const { commit, path, line, lines, patch, splice } of locatedRewrites) {
    if (!patch || !splice)
      return { error: `The held commit with index ${commit} has no change at ${path}:${line}.` };
    const laterPatches = commits
      .slice(commit + 1)
      .flatMap(({ patches }) => patches.filter((laterPatch) => laterPatch.path === path));
    const startLine = splice.at + computeLineDelta(patch.splices.filter(({ at }) => at < splice.at));
    if (!shiftLaterSplices(laterPatches, startLine, splice.insert.length, lines.length))
      return {
        error: `A later commit changes ${path}:${line} again, and would overwrite the edit. Edit the later commit instead.`,
      };
    splice.insert = lines;
  }
  return { commits };
}

/** Shifts the splices of `laterPatches` that follow a resized edit. Returns false if one overlaps the edit. */
function shiftLaterSplices(
  laterPatches: FilePatch[],
  initialStartLine: number,
  oldLineCount: number,
  newLineCount: number,
): boolean {
  let startLine = initialStartLine;
  for (const { kind, splices } of laterPatches) {
    const precedingSplices = splices.filter(({ at, remove }) => at + remove <= startLine);
    const followingSplices = splices.slice(precedingSplices.length);
    if (kind !== "edit" || followingSplices.some(({ at }) => at < startLine + oldLineCount)) return false;
    for (const splice of followingSplices) splice.at += newLineCount - oldLineCount;
    startLine += computeLineDelta(precedingSplices);
  }
  return true;
}

function computeLineDelta(splices: Splice[]): number {
  return splices.reduce((sum, { remove, insert }) => sum + insert.length - remove, 0);
}
