import { cpSync, existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Git } from "./process.ts";

/** Returns a `Git` whose index is a temporary copy that also lists `paths`. The user's index is not changed. */
export async function addToTemporaryIndex(
  git: Git,
  root: string,
  paths: string[],
  cleanup: DisposableStack,
): Promise<Git> {
  const indexFile = resolve(root, (await git.run(["rev-parse", "--git-path", "index"])).slice(0, -1));
  const temporaryIndexFile = join(
    cleanup.use(mkdtempDisposableSync(join(tmpdir(), "tribunal-index-"))).path,
    "index",
  );
  // A repository has no index before its first `git add`. Git needs the index's mtime to detect a same-size
  // edit within the second in which the file was indexed.
  if (existsSync(indexFile))
    cpSync(indexFile, temporaryIndexFile, { preserveTimestamps: true, dereference: true });
  const gitWithTemporaryIndex = git.withOptions({
    env: { GIT_INDEX_FILE: temporaryIndexFile },
    config: { "core.splitIndex": "false" },
  });
  await gitWithTemporaryIndex.run(
    ["add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"],
    {
      input: paths.join("\0"),
    },
  );
  return gitWithTemporaryIndex;
}
