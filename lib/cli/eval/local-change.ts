import { join } from "node:path";
import { createGit } from "#/lib/adapters/git/process.ts";
import { createRepository, type Repository } from "#/lib/adapters/git/repository.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { ChangeRange } from "#/lib/engine/brief/masked-repository.ts";
import type { EvalCase, FileTextsByPath } from "./case.ts";

export type OpenedChange = { repository: Repository; range: ChangeRange; pullMetadata: PullMetadata };

/**
 * Commits a case to a new repository in `directory`, which must be empty. Dates are fixed, so every run sends identical
 * model requests.
 */
export async function commitCase(
  directory: string,
  { title, description, before: baseFiles, after: headFiles }: Extract<EvalCase, { kind: "local" }>,
): Promise<OpenedChange> {
  const env = {
    GIT_DIR: join(directory, "case.git"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const git = createGit({ cwd: directory, env });
  await git.run(["init", "--quiet", "--bare", "--template="]);
  await git.run(["fast-import", "--quiet"], {
    input: formatFastImportCommit("Start", baseFiles) + formatFastImportCommit(title, headFiles),
  });

  const repository = createRepository(git, null);
  const [base, commit] = await Promise.all([
    repository.resolveCommit("case^"),
    repository.resolveCommit("case"),
  ]);
  const pullMetadata = {
    title,
    description,
    branch: null,
    commits: [],
    issues: [],
    discussion: [],
    checks: [],
  };
  return { repository, range: { base, target: { commit } }, pullMetadata };
}

/** Formats a commit of `files` as input for `git fast-import`. */
function formatFastImportCommit(message: string, files: FileTextsByPath): string {
  const formatDataCommand = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const fileCommands = Object.entries(files).map(
    ([path, text]) => `M 100644 inline ${path}\n${formatDataCommand(text)}`,
  );
  return `commit refs/heads/case\ncommitter author <> 1700000000 +0000\n${formatDataCommand(message)}deleteall\n${fileCommands.join("")}\n`;
}
