import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type TestDisk = ReturnType<typeof createDisk>;

/** Mounts a small dedicated file system if permitted. Otherwise uses a directory, which is never filled. */
export function createDisk() {
  const directory = mkdtempSync(join(tmpdir(), "tribunal-disk-"));
  const isTmpfs = spawnSync("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", directory]).status === 0;
  chmodSync(directory, 0o755);
  const fillerPath = join(directory, "filler");
  return {
    directory,
    isTmpfs,
    fill() {
      if (!isTmpfs) throw new Error(`Cannot fill ${directory}: it is not a dedicated file system`);
      // A concurrent write reduces the free space and makes the allocation fail, so it is retried.
      for (let attempt = 0; attempt < 20; attempt++) {
        const { bavail, bsize } = statfsSync(directory);
        if (spawnSync("fallocate", ["--length", String(bavail * bsize), fillerPath]).status === 0) return;
      }
      throw new Error(`fallocate could not fill the file system at ${directory}`);
    },
    freeSpace: () => rmSync(fillerPath, { force: true }),
    remove() {
      if (isTmpfs) spawnSync("umount", ["--lazy", directory]);
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
