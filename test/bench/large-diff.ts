import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawnTribunal } from "#/test/support/production.ts";
import { prepareCaseRepository } from "./context-cases.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { readPeakMegabytes } from "./harness/memory.ts";

/** A range of 770 commits with a 10 MB diff. */
const LARGE_CHANGE = {
  repo: "astral-sh/uv",
  base: "d99224174c5aae3e2652c64f56f863fa9b3ce78c",
  head: "26bb5c78b06c26b55bf29f766eeb5ab703ad0f1d",
  revert: null,
};

/** Measures the time and peak memory of `tribunal context` on a large real diff. */
export async function measureLargeDiff({
  clones: clonesDirectory,
}: {
  clones?: string;
}): Promise<BenchmarkRow[]> {
  if (!clonesDirectory) return [];
  const directory = mkdtempSync(join(tmpdir(), "tribunal-large-diff-"));
  try {
    const head = prepareCaseRepository(LARGE_CHANGE, clonesDirectory, directory);
    const startedAt = performance.now();
    const tribunalProcess = spawnTribunal([
      "context",
      "-C",
      directory,
      "--base",
      LARGE_CHANGE.base,
      "--head",
      head,
    ]);
    // The output is larger than the pipe's buffer, so the process is still running when its first chunk arrives.
    await tribunalProcess.waitForOutput(/./);
    const peakMegabytes = readPeakMegabytes(tribunalProcess.pid);
    const { code: exitCode, stderr } = await tribunalProcess.exitResult;
    if (exitCode !== 0) throw new Error(`tribunal context exited with code ${exitCode}:\n${stderr}`);
    return [
      buildBenchmarkRow("context of a 10 MB diff", (performance.now() - startedAt) / 1000, "s", {
        atMost: 8,
      }),
      buildBenchmarkRow("context of a 10 MB diff, peak memory", peakMegabytes, "MB", { atMost: 450 }),
    ];
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
