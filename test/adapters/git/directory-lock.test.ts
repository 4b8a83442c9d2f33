import { mkdtempSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withDirectoryLock } from "#/lib/adapters/git/directory-lock.ts";

test("a process that missed its lock renewal does not acquire the same lock again", async () => {
  const parentDirectory = mkdtempSync(join(tmpdir(), "tribunal-lock-"));
  onTestFinished(() => rmSync(parentDirectory, { recursive: true }));
  const dir = join(parentDirectory, "mirror.git");
  const runCriticalSection = vi.fn(async () => {});

  await withDirectoryLock(dir, undefined, async () => {
    utimesSync(`${dir}.lock`, 0, 0);
    await expect(withDirectoryLock(dir, AbortSignal.timeout(200), runCriticalSection)).rejects.toThrow(
      /timeout/,
    );
  });
  expect(runCriticalSection).not.toHaveBeenCalled();

  await withDirectoryLock(dir, undefined, runCriticalSection);
  expect(runCriticalSection).toHaveBeenCalledOnce();
});
