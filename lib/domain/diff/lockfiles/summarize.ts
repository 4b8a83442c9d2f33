import { hash } from "node:crypto";
import type { LockFileFailure } from "#/lib/domain/diff/unread-reason.ts";
import { compareEntries, serializeEntry } from "./compare.ts";
import type { LockEntry } from "./entry.ts";
import { formatChange } from "./format-change.ts";
import { loadLockParser } from "./parse.ts";

/**
 * Lists the dependency changes between two versions of the lock file at `path`, one per line. `oldText` or `newText`
 * is null if the file does not exist in that version. Returns a failure code if the format has no parser or either
 * text fails to parse.
 */
export async function summarizeLockFile(
  path: string,
  oldText: string | null,
  newText: string | null,
): Promise<string[] | LockFileFailure> {
  const parseLock = await loadLockParser(path);
  if (!parseLock) return "lock_file_unsupported";
  const listEntries = (text: string | null): LockEntry[] => (text === null ? [] : parseLock(text));
  try {
    return formatChanges(listEntries(oldText), listEntries(newText));
  } catch {
    // Each parser has its own error classes, and excessive nesting throws a RangeError.
    return "lock_file_invalid";
  }
}

function formatChanges(oldEntries: LockEntry[], newEntries: LockEntry[]): string[] {
  const hasContent = ({ name, fields }: LockEntry): boolean => name !== "" || Object.keys(fields).length > 0;
  const entryChanges = compareEntries(oldEntries.filter(hasContent), newEntries.filter(hasContent));
  if (entryChanges.length === 0) return ["no dependency changes"];
  // A push that changes only an abbreviated value must change the list too, or it would count as already reviewed.
  const digest = hash(
    "sha256",
    JSON.stringify(entryChanges.map(({ newEntry }) => newEntry && serializeEntry(newEntry))),
    "hex",
  );
  return [...entryChanges.map(formatChange), `digest of the unabbreviated entries: ${digest}`];
}
