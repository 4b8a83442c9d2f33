import { readFileSync } from "node:fs";
import { listChildPids } from "#/test/support/child-pids.ts";

/** Returns the peak resident memory of the running process `pid`, as reported by Linux. */
export function readPeakMegabytes(pid: number): number {
  const [, kilobytes] = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return Number(kilobytes) / 1024;
}

/** Returns the total peak memory of the process `pid` and its long-lived descendants: a worker and git launchers. */
export function readServerPeakMegabytes(pid: number): number {
  // A launcher's children are git processes, which can exit before they are read.
  const isLauncher = readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("git-launcher");
  const childPids = isLauncher ? [] : listChildPids(pid);
  return childPids.reduce((sum, childPid) => sum + readServerPeakMegabytes(childPid), readPeakMegabytes(pid));
}
