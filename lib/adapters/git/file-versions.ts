import { type FileChange, isRegularFile } from "#/lib/domain/diff/change.ts";
import { type GitSource, requireRoot } from "./source.ts";
import { readWorkingFile } from "./working-files.ts";

export type FileVersion = { path: string; bytes: Buffer };

/** Reads the first `maxBytes` of each side of `file`. A side that is not a regular file is empty. */
export function readFileVersions(
  gitSource: GitSource,
  file: FileChange,
  maxBytes: number,
): Promise<[oldVersion: FileVersion, newVersion: FileVersion]> {
  async function readVersion(path: string, mode: string | null, blobId: string | null): Promise<FileVersion> {
    if (!isRegularFile(mode)) return { path, bytes: Buffer.alloc(0) };
    const bytes = await (blobId
      ? gitSource.readBlob(blobId, maxBytes)
      : readWorkingFile(requireRoot(gitSource), path, maxBytes));
    return { path, bytes: bytes ?? Buffer.alloc(0) };
  }
  return Promise.all([
    readVersion(file.oldPath, file.oldMode, file.oldBlob),
    readVersion(file.path, file.newMode, file.newBlob ?? null),
  ]);
}
