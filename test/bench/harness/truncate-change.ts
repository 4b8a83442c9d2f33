import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type NpmChange, runGit } from "#/test/support/npm-changes.ts";

/** Returns a copy of `change` with only its first files in path order, until `fileCount` or `lineCount` is reached. */
export async function truncateChange(
  change: NpmChange,
  { fileCount = Number.POSITIVE_INFINITY, lineCount = Number.POSITIVE_INFINITY },
): Promise<NpmChange> {
  const numstat = await change.runGit("diff", "--numstat", "--no-renames", change.base, change.head);
  const paths: string[] = [];
  let changedLineCount = 0;
  for (const [addedCount, removedCount, path] of numstat
    .trim()
    .split("\n")
    .map((line) => line.split("\t"))) {
    if (paths.length >= fileCount || changedLineCount >= lineCount) break;
    paths.push(path);
    changedLineCount += Number(addedCount) + Number(removedCount);
  }

  const dir = mkdtempSync(join(tmpdir(), "truncated-"));
  const runGitInCopy = (...args: string[]) => runGit(dir, ...args);
  await runGitInCopy("clone", "--quiet", change.dir, ".");
  await runGitInCopy("reset", "--quiet", "--hard", change.base);
  await runGitInCopy("restore", "--source=origin/main", "--staged", "--", ...paths);
  await runGitInCopy("commit", "--quiet", "--message", "Release");
  return { ...change, dir, runGit: runGitInCopy };
}
