import { type FileChange, isRegularFile } from "#/lib/domain/diff/change.ts";
import { diffTexts } from "#/lib/domain/diff/diff-texts.ts";
import { isNotebookPath } from "#/lib/domain/diff/notebook.ts";
import { decodeFile, hasUtf16Bom, isValidText } from "#/lib/domain/diff/text.ts";
import { type FileVersion, readFileVersions } from "./file-versions.ts";
import type { GitSource } from "./source.ts";

/** A file of this size or more is not converted, and keeps git's raw diff. */
const MAX_CONVERTED_BYTES = 64 * 2 ** 20;

/**
 * Returns `file` with hunks of its decoded text if it is a notebook or valid UTF-16, and otherwise null.
 * `samples` contains the first bytes of its versions, if git found a NUL byte in one.
 */
export async function convertChange(
  gitSource: GitSource,
  file: FileChange,
  samples: FileVersion[],
): Promise<FileChange | null> {
  const isNotebook = isNotebookPath(file.path) || isNotebookPath(file.oldPath);
  const hasOnlyRegularFiles = [file.oldMode, file.newMode].every(
    (mode) => mode === null || isRegularFile(mode),
  );
  if (!hasOnlyRegularFiles || !(isNotebook || samples.some(({ bytes }) => hasUtf16Bom(bytes)))) return null;

  const versions = await readFileVersions(gitSource, file, MAX_CONVERTED_BYTES);
  if (versions.some(({ bytes }) => bytes.length >= MAX_CONVERTED_BYTES)) return null;
  if (!isNotebook && !versions.every(({ bytes }) => isValidText(bytes))) return null;
  const [oldVersion, newVersion] = versions;
  const hunks = diffTexts(
    decodeFile(oldVersion.path, oldVersion.bytes),
    decodeFile(newVersion.path, newVersion.bytes),
  );
  return { ...file, conversion: isNotebook ? "notebook" : "utf16", hunks };
}

/** Sets `conversion` to "invalid_text" if U+FFFD in the hunks replaces undecodable bytes and is not in the file. */
export async function markInvalidText(gitSource: GitSource, file: FileChange): Promise<FileChange> {
  if (file.conversion) return file;
  const hasReplacementCharacter = file.hunks.some(({ lines }) =>
    lines.some(({ kind, text }) => kind !== "removed" && text.includes("\uFFFD")),
  );
  if (!hasReplacementCharacter && !file.isBinaryInGit) return file;
  const [, { bytes }] = await readFileVersions(gitSource, file, MAX_CONVERTED_BYTES);
  return isValidText(bytes) ? file : { ...file, conversion: "invalid_text" };
}
