import { hasNewSyntaxError } from "#/lib/adapters/syntax/check-syntax.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { FilePatch } from "#/lib/domain/diff/splice.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import type { PathValidator } from "./path-validator.ts";
import type { FileEdit } from "./response-schemas.ts";
import {
  computePatches,
  ensureTrailingNewline,
  type FileRewrites,
  overlayRewrites,
  readNormalizedFile,
  splitNormalizedLines,
} from "./rewrites.ts";

/** `errors` is empty if the fix can be sent to the critic. */
export type EditResult = { rewrites: FileRewrites; patches: FilePatch[]; errors: string[] };

const MAX_CHANGED_FILE_COUNT = 20;

export async function applyEdits(
  maskedRepository: MaskedRepository,
  edits: FileEdit[],
  validatePath: PathValidator,
): Promise<EditResult> {
  const rewrites = new Map<string, string | null>();
  const draftRepository = overlayRewrites(maskedRepository, rewrites);
  for (const edit of edits) {
    const pathError = await validatePath(edit.path);
    const editResult = pathError ? { error: pathError } : await applyEdit(draftRepository, edit);
    if ("error" in editResult) return toFailedResult(editResult.error);
    rewrites.set(edit.path, editResult.text);
  }
  return validateRewrites(maskedRepository, rewrites);
}

/** Replaces lines `start` to `end` of `path` with `text`, as a suggestion block does. */
export async function replaceLines(
  maskedRepository: MaskedRepository,
  { path, start, end }: CodeLocation,
  text: string,
  validatePath: PathValidator,
): Promise<EditResult> {
  const pathError = await validatePath(path);
  if (pathError) return toFailedResult(pathError);
  const lines = splitNormalizedLines(await readNormalizedFile(maskedRepository, path)).map(
    (line) => `${line}\n`,
  );
  if (start < 1 || end > lines.length)
    return toFailedResult("The lines that it was written for have changed.");
  return validateRewrites(
    maskedRepository,
    new Map([[path, lines.toSpliced(start - 1, end - start + 1, text).join("")]]),
  );
}

function toFailedResult(error: string): EditResult {
  return { rewrites: new Map(), patches: [], errors: [error] };
}

/** Validates `rewrites`, whether they come from the model or from a suggestion block. */
async function validateRewrites(
  maskedRepository: MaskedRepository,
  rewrites: FileRewrites,
): Promise<EditResult> {
  const patches = await computePatches(maskedRepository, rewrites);
  const errors = await Promise.all(
    patches.map(async (patch) =>
      validatePatch(patch, await readNormalizedFile(maskedRepository, patch.path), rewrites.get(patch.path)),
    ),
  );
  if (patches.length === 0) errors.push("It changes nothing.");
  if (patches.length > MAX_CHANGED_FILE_COUNT)
    errors.push(`It changes more than ${MAX_CHANGED_FILE_COUNT} files.`);
  return { rewrites, patches, errors: errors.filter((error) => error !== null) };
}

async function applyEdit(
  draftRepository: MaskedRepository,
  { action, path, ...texts }: FileEdit,
): Promise<{ text: string | null } | { error: string }> {
  const [oldText, newText] = [
    texts.old_text.replaceAll("\r\n", "\n"),
    texts.new_text.replaceAll("\r\n", "\n"),
  ];
  if (action === "create") {
    // Names that differ only in case collide on macOS and Windows.
    const toDirectoryPrefix = (name: string): string => `${name.toLowerCase()}/`;
    const newPathPrefix = toDirectoryPrefix(path);
    const hasPathConflict = (await draftRepository.head.listFiles())
      .map(toDirectoryPrefix)
      .some(
        (existingPrefix) =>
          existingPrefix.startsWith(newPathPrefix) || newPathPrefix.startsWith(existingPrefix),
      );
    return hasPathConflict
      ? { error: `${path} cannot be created, because something is in its place.` }
      : { text: ensureTrailingNewline(newText) };
  }

  const text = await readNormalizedFile(draftRepository, path);
  if (text === null) return { error: `There is no regular file ${path}.` };
  if (action === "delete") return { text: null };
  const matchIndex = text.indexOf(oldText);
  if (matchIndex < 0) return { error: `old_text is not in ${path}. Copy it exactly, without line numbers.` };
  if (matchIndex !== text.lastIndexOf(oldText))
    return { error: `old_text occurs more than once in ${path}. Include more of what is around it.` };
  return {
    text: ensureTrailingNewline(
      text.slice(0, matchIndex) + newText + text.slice(matchIndex + oldText.length),
    ),
  };
}

async function validatePatch(
  { path, splices }: FilePatch,
  oldText: string | null,
  newText: string | null = null,
): Promise<string | null> {
  if (newText === null) return null;
  const insertedText = splices.flatMap(({ insert }) => insert).join("\n");
  const lines = splitNormalizedLines(oldText);
  const removedLines = splices.flatMap(({ at, remove }) => lines.slice(at - 1, at - 1 + remove));
  if ([insertedText, ...removedLines].some((text) => text.includes(SECRET_MASK)))
    return `It would rewrite a line of ${path} that holds a secret.`;
  // Invalid UTF-8 bytes were decoded as U+FFFD, and cannot be restored on write.
  const isOtherEncoding = [insertedText, ...lines].some((text) => /[\0\uFFFD]/.test(text));
  if (isOtherEncoding && (oldText?.includes("\0") || /[^\p{ASCII}]/u.test(insertedText)))
    return `${path} is not UTF-8, and this edit would damage it.`;
  return (await hasNewSyntaxError(path, oldText, newText)) ? `${path} would no longer parse.` : null;
}
