import { blameLines } from "#/lib/adapters/git/blame.ts";
import { createGit, type Git } from "#/lib/adapters/git/process.ts";
import type { WorkingCopy } from "#/lib/adapters/git/repository.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import type { CommitCase } from "#/lib/cli/eval/case.ts";
import { countChangedLines, type FileChange } from "#/lib/domain/diff/change.ts";
import { truncateText } from "#/lib/engine/brief/data-block.ts";
import {
  listRemovedCodeLines,
  MAX_CHANGE_LINES,
  selectFixedFiles,
  selectMajorityOrigins,
} from "./select-lines.ts";

/** The keys are CLI flags. `grep` matches the messages of fix commits, and `limit` is the maximum case count. */
export type MineOptions = { grep: string; limit: number };
export type MinedCase = CommitCase & { fixes: string[] };

const MAX_MESSAGE_CHARACTERS = 600;
const MAX_PATCH_CHARACTERS = 2_000;

/** Traces the lines that each fix commit replaced to the commit that wrote them. Newer fixes come first. */
export async function mineCases(
  repository: WorkingCopy,
  { grep: messagePattern, limit: maxCaseCount }: MineOptions,
): Promise<{ cases: MinedCase[]; fixCount: number }> {
  const git = createGit({ cwd: repository.root });
  const filterArguments = ["--no-merges", "--min-parents=1", "-E", "-i", `--grep=${messagePattern}`];
  const fixCommits = (await git.run(["rev-list", ...filterArguments, "HEAD", "--"]))
    .split("\n")
    .filter(Boolean);

  const casesByHead = new Map<string, MinedCase>();
  let fixCount = 0;
  for (const fixCommit of fixCommits) {
    if (casesByHead.size === maxCaseCount) break;
    fixCount += 1;
    const minedCase = await traceFix(repository, git, fixCommit);
    if (!minedCase) continue;
    const mergedCase = casesByHead.getOrInsert(minedCase.head, { ...minedCase, fixes: [], defects: [] });
    mergedCase.fixes.push(fixCommit);
    mergedCase.defects.push(...minedCase.defects);
  }
  return { cases: [...casesByHead.values()], fixCount };
}

async function traceFix(repository: WorkingCopy, git: Git, fixCommit: string): Promise<MinedCase | null> {
  const parent = await repository.resolveCommit(`${fixCommit}^`);
  const fixedFiles = selectFixedFiles(await repository.readDiff(parent, { commit: fixCommit }));
  const origins = await Promise.all(
    fixedFiles.map((file) => {
      const lines = listRemovedCodeLines(file);
      return lines.length > 0 ? blameLines(git, parent, file.oldPath, lines) : [];
    }),
  );
  const majorityOrigins = selectMajorityOrigins(origins.flat());
  if (!majorityOrigins[0]) return null;

  const { commit: head, path } = majorityOrigins[0];
  // A root commit, or the oldest commit of a shallow clone, has no change to review.
  const base = await repository.resolveCommit(`${head}^`).catch(() => null);
  if (!base || countChangedLines(await repository.readDiff(base, { commit: head })) > MAX_CHANGE_LINES)
    return null;

  const lines = majorityOrigins.filter((origin) => origin.path === path).map(({ line }) => line);
  const [message = ""] = await repository.listCommitMessages(parent, fixCommit, 1);
  const description = await maskSecrets(describeFix(message, fixedFiles));
  const defect = { path, start: Math.min(...lines), end: Math.max(...lines), description };
  return { repo: repository.root, base, head, fixes: [fixCommit], defects: [defect] };
}

function describeFix(message: string, files: FileChange[]): string {
  const patch = files
    .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
    .filter(({ kind }) => kind !== "context")
    .map(({ kind, text }) => `${kind === "added" ? "+" : "-"}${text}`)
    .join("\n");
  return `The defect that a later commit fixed. Its message: ${truncateText(message, MAX_MESSAGE_CHARACTERS)}\nIts patch:\n${truncateText(patch, MAX_PATCH_CHARACTERS)}`;
}
