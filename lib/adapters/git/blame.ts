import type { Git } from "./process.ts";

/** The commit that last changed a line, and the line's path and number in that commit. */
export type LineOrigin = { commit: string; path: string; line: number };

/**
 * Returns the origin of each of `lineNumbers` in `path` at `commit`. Ignores whitespace changes, and runs no textconv
 * filter.
 */
export async function blameLines(
  git: Git,
  commit: string,
  path: string,
  lineNumbers: number[],
): Promise<LineOrigin[]> {
  const rangeOptions = lineNumbers.map((line) => `-L${line},${line}`);
  const options = ["--line-porcelain", "-w", "--no-textconv", "--no-ignore-revs-file"];
  const output = await git.run(["blame", ...options, ...rangeOptions, commit, "--", path]);
  return [...output.matchAll(/^([0-9a-f]{40}) (\d+) \d+.*\n(?:[^\t].*\n)*?filename (.*)$/gm)].map(
    ([, originCommit = "", line, originPath = ""]) => ({
      commit: originCommit,
      path: originPath,
      line: Number(line),
    }),
  );
}
