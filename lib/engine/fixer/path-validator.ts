import { FILE_MODES, type TreeEntry } from "#/lib/adapters/git/entries.ts";
import { findLfsObjectId, MAX_LFS_POINTER_BYTES } from "#/lib/domain/diff/lfs.ts";
import { isNotebookPath } from "#/lib/domain/diff/notebook.ts";
import { hasUtf16Bom } from "#/lib/domain/diff/text.ts";
import { createProtectedPathMatcher } from "#/lib/domain/policy/protected-paths.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";

/** Returns the reason that a fix may not modify `path`, or null if it may. */
export type PathValidator = (path: string) => Promise<string | null>;

/** The validator checks git modes with `readEntry`, because the fixer's file listing omits symlinks. */
export function createPathValidator(
  policy: Policy,
  readEntry: (path: string) => Promise<TreeEntry>,
): PathValidator {
  const isProtected = createProtectedPathMatcher(policy);
  return async (path) => {
    if (!isSafeRelativePath(path)) return `${JSON.stringify(path)} is not a path inside the repository.`;
    if (isProtected(path)) return `${path} is protected, and only a person may change it.`;
    const segments = path.split("/");
    for (const pathPrefix of segments.map((_, index) => segments.slice(0, index + 1).join("/"))) {
      const { mode, content } = await readEntry(pathPrefix);
      if (mode === FILE_MODES.absent) break;
      if (mode === FILE_MODES.symlink)
        return `${pathPrefix} is a symbolic link, and only a person may change it.`;
      if (mode === FILE_MODES.submodule)
        return `${pathPrefix} is a submodule, and only a person may change it.`;
      const format = pathPrefix === path && describeUneditableFormat(path, content);
      if (format) return `${path} is ${format}, which a fix cannot edit as lines of UTF-8 text.`;
    }
    return null;
  };
}

/**
 * Returns the format of the file at `path` if it is converted for the model, or null. A fix is applied to the raw
 * `content`, so it cannot edit such a file.
 */
function describeUneditableFormat(path: string, content: Buffer): string | null {
  if (isNotebookPath(path)) return "a notebook";
  if (hasUtf16Bom(content)) return "in UTF-16";
  return findLfsObjectId(content.toString("utf8", 0, MAX_LFS_POINTER_BYTES)) ? "a Git LFS pointer" : null;
}

function isSafeRelativePath(path: string): boolean {
  return (
    !/[\\\p{Cc}\p{Cf}]/u.test(path) &&
    path.split("/").every((name) => !/^(\.{0,2}|\.git|git~1)[. ]*$/i.test(name))
  );
}
