import type { Lesson } from "#/lib/domain/findings/lesson.ts";
import { DEFAULT_POLICY, type Policy } from "#/lib/domain/policy/schema.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import { buildBrief } from "#/lib/engine/brief/build-brief.ts";
import { loadChange } from "#/lib/engine/brief/masked-repository.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";
import type { FileContentsByPath } from "#/test/support/git-repository.ts";

export type TestChange = {
  baseFiles?: FileContentsByPath;
  headFiles: FileContentsByPath;
  message?: string;
  pullMetadata?: Partial<PullMetadata>;
  policy?: Partial<Policy>;
  task?: string;
  lessons?: Lesson[];
};

export const PULL_METADATA = {
  title: "Change",
  description: "",
  branch: null,
  commits: [],
  issues: [],
  discussion: [],
  checks: [],
};

/** Commits `baseFiles` and then `headFiles`, and builds the brief for their diff. */
export async function loadBrief({ baseFiles = {}, headFiles, message, task, ...options }: TestChange) {
  const { base, commitFiles, repository } = createCommitHistory(baseFiles);
  const head = commitFiles(headFiles, message);
  const policy = { ...DEFAULT_POLICY, ...options.policy };
  const change = await loadChange(repository, { base, target: { commit: head } }, policy.ignore_paths);
  const pullMetadata = { ...PULL_METADATA, ...options.pullMetadata };
  const ruleSnapshot = repository.getSnapshot({ commit: base });
  return {
    brief: await buildBrief({ change, pullMetadata, policy, ruleSnapshot, task, lessons: options.lessons }),
    maskedRepository: change.maskedRepository,
    readEntry: (path: string) => repository.readEntry(head, path),
    policy,
  };
}
