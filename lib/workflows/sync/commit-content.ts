import { FILE_MODES } from "#/lib/adapters/git/entries.ts";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { CommitContent } from "#/lib/adapters/github/commits.ts";
import { applySplices } from "#/lib/domain/diff/splice.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";

const EMPTY_FILE_ENTRY = { mode: FILE_MODES.file, content: Buffer.alloc(0) };

/** Applies the patches of `commits`, in order, to the unmasked file contents at `parentSha`. */
export async function buildCommitContents(
  repository: Repository,
  parentSha: string,
  commits: FixCommit[],
): Promise<CommitContent[]> {
  const entriesByPath = new Map<string, { mode: string; content: Buffer }>();
  const commitContents: CommitContent[] = [];
  for (const { message, patches } of commits) {
    const files: CommitContent["files"] = [];
    for (const { path, kind, splices } of patches) {
      const oldEntry =
        kind === "create"
          ? EMPTY_FILE_ENTRY
          : (entriesByPath.get(path) ?? (await repository.readEntry(parentSha, path)));
      const newEntry = { mode: oldEntry.mode, content: applySplices(oldEntry.content, splices) };
      entriesByPath.set(path, newEntry);
      files.push({ path, ...newEntry, ...(kind === "delete" && { content: null }) });
    }
    commitContents.push({ message, files });
  }
  return commitContents;
}
