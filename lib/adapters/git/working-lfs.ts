import { type FileChange, hasModeChange, isRegularFile } from "#/lib/domain/diff/change.ts";
import { diffTexts } from "#/lib/domain/diff/diff-texts.ts";
import { findLfsObjectId, MAX_LFS_POINTER_BYTES } from "#/lib/domain/diff/lfs.ts";
import { readFileVersions } from "./file-versions.ts";
import { parseRawRecords } from "./parse-diff.ts";
import { type GitSource, requireRoot, toPathspecArguments } from "./source.ts";
import { hashWorkingFile, isPlainFile } from "./working-files.ts";

/** `change` is null if only the file's timestamp differs. */
export type WorkingLfsFile = { path: string; sizeBytes: number; change: FileChange | null };

/**
 * Clean filters are disabled, so git would compare the content of a checked-out LFS file with its pointer. This
 * function compares pointers for each such file whose timestamp changed, against commit `base` or, if that is null, the
 * index.
 */
export async function compareWorkingLfsFiles(
  gitSource: GitSource,
  base: string | null,
  paths?: string[],
): Promise<WorkingLfsFile[]> {
  const command = base === null ? ["diff-files"] : ["diff-index"];
  const options = ["--raw", "-z", "--no-abbrev", "--diff-filter=M", "--ignore-submodules"];
  const revisions = base === null ? [] : ["--end-of-options", base];
  const modifiedFiles = parseRawRecords(
    await gitSource.git.run([...command, ...options, ...revisions, ...toPathspecArguments(paths)]),
  );
  const candidates = modifiedFiles.filter(
    ({ newMode, newBlob }) => isRegularFile(newMode) && newBlob === null,
  );
  return (await Promise.all(candidates.map((file) => compareLfsFile(gitSource, file)))).flat();
}

async function compareLfsFile(gitSource: GitSource, file: FileChange): Promise<WorkingLfsFile[]> {
  const [oldVersion, newVersion] = await readFileVersions(gitSource, file, MAX_LFS_POINTER_BYTES);
  const oldPointer = oldVersion.bytes.toString();
  const oldObjectId = findLfsObjectId(oldPointer);
  if (oldObjectId === null || findLfsObjectId(newVersion.bytes.toString()) !== null) return [];
  if (!(await isPlainFile(requireRoot(gitSource), file.path))) return [];

  const { sha256, sizeBytes } = await hashWorkingFile(requireRoot(gitSource), file.path);
  const newPointer = oldPointer.replace(oldObjectId, sha256).replace(/^size \d+/m, `size ${sizeBytes}`);
  const isChanged = sha256 !== oldObjectId || hasModeChange(file);
  return [
    {
      path: file.path,
      sizeBytes,
      change: isChanged ? { ...file, hunks: diffTexts(oldPointer, newPointer) } : null,
    },
  ];
}
