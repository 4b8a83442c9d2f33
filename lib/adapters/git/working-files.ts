import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";
import { GitError } from "./errors.ts";

const NOT_FOUND_CODES = new Set(["ENOENT", "ENOTDIR", "ELOOP"]);

// Stays well under the lowest common file descriptor limit, which is 256.
const limitOpenFiles = pLimit(32);

/** Whether `path` names a regular file, and no path component below `root` is a symlink. */
export async function isPlainFile(root: string, path: string): Promise<boolean> {
  const file = join(root, path);
  try {
    return (await realpath(file)) === file && (await lstat(file)).isFile();
  } catch (error) {
    if (NOT_FOUND_CODES.has((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw createReadError(path, error);
  }
}

/** Returns the first `maxBytes` bytes of `path`, or null if `isPlainFile` returns false. */
export async function readWorkingFile(root: string, path: string, maxBytes: number): Promise<Buffer | null> {
  if (!(await isPlainFile(root, path))) return null;
  return limitOpenFiles(() => buffer(createReadStream(join(root, path), { end: maxBytes - 1 }))).catch(
    (error: unknown) => {
      throw createReadError(path, error);
    },
  );
}

export function hashWorkingFile(root: string, path: string): Promise<{ sha256: string; sizeBytes: number }> {
  return limitOpenFiles(async () => {
    const hash = createHash("sha256");
    const stream = createReadStream(join(root, path));
    for await (const chunk of stream) hash.update(chunk);
    return { sha256: hash.digest("hex"), sizeBytes: stream.bytesRead };
  }).catch((error: unknown) => Promise.reject(createReadError(path, error)));
}

function createReadError(path: string, cause: unknown): GitError {
  return new GitError(`Could not read "${path}": ${(cause as NodeJS.ErrnoException).code}`, { cause });
}
