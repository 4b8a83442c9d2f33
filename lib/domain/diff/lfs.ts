import type { FileChange } from "./change.ts";

export const MAX_LFS_POINTER_BYTES = 1024;

const POINTER_LINE_PATTERN = /^(?:version https?:\S+|ext-\S+ \S+|oid sha256:[\da-f]{64}|size \d+|)$/;

/** Returns the SHA-256 object id of a Git LFS pointer, or null if `text` contains anything but pointer lines. */
export function findLfsObjectId(text: string): string | null {
  const objectId = /oid sha256:([\da-f]{64})/.exec(text)?.[1];
  return objectId && text.split("\n").every((line) => POINTER_LINE_PATTERN.test(line.trim()))
    ? objectId
    : null;
}

/** Whether the file is a pointer after the change, or before it if it is deleted. `oldText` is its base version. */
export function isLfsPointerChange({ status, hunks }: FileChange, oldText = ""): boolean {
  if (status === "deleted" || hunks.length === 0) return findLfsObjectId(oldText) !== null;
  const headLines = hunks.flatMap(({ lines }) => lines).filter(({ kind }) => kind !== "removed");
  return findLfsObjectId(headLines.map(({ text }) => text).join("\n")) !== null;
}
