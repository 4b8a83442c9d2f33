import { join } from "node:path";

/** Environment variables that reduce the CPU time of the Node.js processes in a test run. */
export const PROCESS_TUNING_ENV = {
  // Each `spawn` forks, and a fork copies the page tables of all malloc memory. Huge pages make those tables small.
  GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
  NODE_COMPILE_CACHE: join(import.meta.dirname, "../../.cache/node-compile"),
};

/**
 * Returns the `PROCESS_TUNING_ENV` variables that are set. Outside a test run none is, so benchmarks measure the
 * defaults.
 */
export function getInheritedTuningEnv() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => name in PROCESS_TUNING_ENV));
}
