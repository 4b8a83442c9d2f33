import { existsSync, statSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { withDirectoryLock } from "./directory-lock.ts";

const EXPIRED_SUFFIX = ".expired";

/** Removes the mirrors last opened before `cutoffTime`, and returns their count. */
export async function removeIdleMirrors(mirrorsDirectory: string, cutoffTime: Date): Promise<number> {
  if (!existsSync(mirrorsDirectory)) return 0;
  const listPathsWithSuffix = async (suffix: string): Promise<string[]> =>
    (await readdir(mirrorsDirectory))
      .filter((name) => name.endsWith(suffix))
      .map((name) => join(mirrorsDirectory, name));
  const isIdle = (mirrorPath: string): boolean =>
    (statSync(mirrorPath, { throwIfNoEntry: false })?.mtime ?? cutoffTime) < cutoffTime;

  let removedCount = 0;
  for (const mirrorPath of (await listPathsWithSuffix(".git")).filter(isIdle)) {
    await withDirectoryLock(mirrorPath, undefined, async () => {
      if (!isIdle(mirrorPath)) return;
      // A rename is atomic, so no reader opens a partly deleted mirror.
      await rename(mirrorPath, `${mirrorPath}.${Date.now()}${EXPIRED_SUFFIX}`);
      removedCount++;
    });
  }
  for (const mirrorPath of await listPathsWithSuffix(EXPIRED_SUFFIX))
    await rm(mirrorPath, { recursive: true, force: true, maxRetries: 3 });
  return removedCount;
}
