import { readFileSync } from "node:fs";

/** Returns the PIDs of the children of the main thread of `parentPid`, read from /proc. */
export function listChildPids(parentPid: number): number[] {
  const pidsText = readFileSync(`/proc/${parentPid}/task/${parentPid}/children`, "utf8");
  return pidsText.split(" ").filter(Boolean).map(Number);
}
