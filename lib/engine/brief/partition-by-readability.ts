import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { Snapshot } from "#/lib/adapters/git/snapshot.ts";
import { parseAttributes } from "#/lib/domain/diff/attributes.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import type { UnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import { type BaseFileInfo, getUnreadReason } from "#/lib/domain/diff/unreadable.ts";
import { createVendorMatcher } from "#/lib/domain/diff/vendor-directories.ts";
import { createPathMatcher } from "#/lib/domain/policy/globs.ts";

export type UnreadFile = { file: FileChange; reason: UnreadReason };

export async function partitionByReadability(
  repository: Pick<Repository, "getSnapshot">,
  base: string | null,
  files: FileChange[],
  ignoreGlobs: string[],
): Promise<{ readableFiles: FileChange[]; unreadFiles: UnreadFile[] }> {
  const baseFileInfo = await loadBaseFileInfo(
    repository.getSnapshot(base === null ? null : { commit: base }),
    files,
    ignoreGlobs,
  );

  const readableFiles: FileChange[] = [];
  const unreadFiles: UnreadFile[] = [];
  for (const file of files) {
    const reason = getUnreadReason(file, baseFileInfo);
    if (reason === null) readableFiles.push(file);
    else unreadFiles.push({ file, reason });
  }
  return { readableFiles, unreadFiles };
}

async function loadBaseFileInfo(
  base: Snapshot,
  files: FileChange[],
  ignoreGlobs: string[],
): Promise<BaseFileInfo> {
  const paths = await base.listFiles();
  const attributeFiles = paths.filter((path) => /(?:^|\/)\.gitattributes$/.test(path));
  const changedPaths = files
    .filter((file) => file.status !== "added" && !file.isBinary)
    .map((file) => file.oldPath);
  const [attributeTextsByPath, textsByPath] = await Promise.all([
    readFiles(base, attributeFiles),
    readFiles(base, changedPaths),
  ]);

  return {
    isIgnored: createPathMatcher(ignoreGlobs),
    getAttribute: parseAttributes(attributeTextsByPath),
    isInVendorDirectory: createVendorMatcher(paths),
    getText: (path) => textsByPath.get(path),
  };
}

async function readFiles(snapshot: Snapshot, paths: string[]): Promise<Map<string, string>> {
  const texts = await Promise.all(paths.map((path) => snapshot.readFile(path)));
  return new Map(paths.map((path, index) => [path, texts[index] ?? ""]));
}
