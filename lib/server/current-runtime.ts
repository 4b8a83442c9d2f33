import type { Runtime } from "./runtime.ts";

// Next bundles its own copy of every module, so pages can reach the runtime only through a global.
const globalScope = globalThis as { tribunalRuntime?: Runtime };

export function setCurrentRuntime(runtime: Runtime): void {
  globalScope.tribunalRuntime = runtime;
}

export function getCurrentRuntime(): Runtime {
  if (!globalScope.tribunalRuntime)
    throw new Error("globalThis.tribunalRuntime is not set. Start the app with `tribunal serve`.");
  return globalScope.tribunalRuntime;
}
