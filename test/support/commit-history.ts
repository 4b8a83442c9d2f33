import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawnGitInLauncher } from "#/lib/adapters/git/launcher/client.ts";
import { createOutputCache, withOutputCache } from "#/lib/adapters/git/output-cache.ts";
import { createGit } from "#/lib/adapters/git/process.ts";
import { createRepository } from "#/lib/adapters/git/repository.ts";
import { BareRepository, GIT_ENV } from "#/test/fakes/github/git/bare-repository.ts";
import { writeCommit } from "#/test/fakes/github/git/commits.ts";
import { writeTree } from "#/test/fakes/github/git/trees.ts";
import type { FileContentsByPath } from "./git-repository.ts";

const COMMIT_AUTHOR = {
  name: "Author",
  email: "author@example.com",
  timeMs: Date.parse("2026-01-01T00:00:00Z"),
};

// The tests of a worker share one bare repository. It has no refs, and its objects are immutable, so no test can
// affect another. The global teardown deletes it.
const { dir, objects } = new BareRepository(mkdtempSync(join(tmpdir(), "commits-")), "main");
const outputCache = createOutputCache();
const git = withOutputCache(createGit({ cwd: dir, env: GIT_ENV, spawn: spawnGitInLauncher }), outputCache);

/**
 * Creates a linear history whose first commit, `base`, contains `files`. Commits are written without spawning git, and
 * `repository` reads them with git, as it reads a mirror. There is no working tree, index or ref, so git applies no
 * `.gitattributes`. Use `createRepository` from `git-repository.ts` for those.
 */
export function createCommitHistory(files: FileContentsByPath) {
  let headSha: string | undefined;

  function commitFiles(changedFiles: FileContentsByPath, message = "Change files") {
    const treeChanges = Object.entries(changedFiles).map(([path, content]) => ({
      path,
      mode: "100644",
      sha: content === null ? null : objects.writeObject("blob", Buffer.from(content)),
    }));
    headSha = writeCommit(objects, {
      tree: writeTree(objects, headSha, treeChanges),
      parents: headSha ? [headSha] : [],
      message: `${message}\n`,
      author: COMMIT_AUTHOR,
      committer: COMMIT_AUTHOR,
    });
    return headSha;
  }

  const repository = createRepository(git, null, outputCache);
  const diffCommits = (baseSha: string, headSha: string) => repository.readDiff(baseSha, { commit: headSha });
  return { base: commitFiles(files, "Start"), commitFiles, repository, diffCommits };
}
