import { format } from "node:util";
import pLimit from "p-limit";
import { vi } from "vitest";
import { runProgram } from "#/lib/cli/program/run-program.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { NO_CLOUD_METADATA_ENV } from "#/test/support/isolate.ts";
import type { ProcessResult } from "#/test/support/production.ts";

type RunOptions = { cwd?: string; env?: Record<string, string | undefined> };

/** Serializes runs, because each replaces the process's working directory, environment and output streams. */
const limitConcurrency = pLimit(1);

/**
 * Runs the CLI with `args` like `runTribunal`, but in this process, which is several times faster. Each command also
 * needs a test through `runTribunal`, which shows that the bundle runs it and exits.
 */
export function runInProcess(args: string[], { cwd, env }: RunOptions = {}): Promise<ProcessResult> {
  return limitConcurrency(async () => {
    using cleanupStack = new DisposableStack();
    cleanupStack.adopt(process.cwd(), (initialDirectory) => process.chdir(initialDirectory));
    process.chdir(cwd ?? createTemporaryDirectory());
    cleanupStack.adopt({ ...process.env }, replaceEnvironment);
    const { PATH, HOME, TMPDIR } = process.env;
    replaceEnvironment({
      PATH,
      HOME,
      TMPDIR,
      XDG_CACHE_HOME: createTemporaryDirectory(),
      ...NO_CLOUD_METADATA_ENV,
      ...env,
    });
    cleanupStack.defer(() => {
      process.exitCode = undefined;
    });
    for (const signal of ["SIGINT", "SIGTERM"] as const)
      cleanupStack.adopt(process.listeners(signal), (initialListeners) => {
        for (const listener of process.listeners(signal))
          if (!initialListeners.includes(listener)) process.off(signal, listener);
      });
    const output = captureOutput(cleanupStack);

    await runProgram(args);
    return { code: Number(process.exitCode ?? 0), ...output };
  });
}

function replaceEnvironment(env: Record<string, string | undefined>) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}

/** Collects stdout and stderr until `cleanupStack` is disposed. */
function captureOutput(cleanupStack: DisposableStack) {
  const output = { stdout: "", stderr: "" };
  for (const [streamName, consoleMethodName] of [
    ["stdout", "log"],
    ["stderr", "error"],
  ] as const) {
    const appendText = (text: unknown) => {
      output[streamName] += text;
      return true;
    };
    cleanupStack.use(vi.spyOn(process[streamName], "write").mockImplementation(appendText));
    cleanupStack.use(
      vi
        .spyOn(console, consoleMethodName)
        .mockImplementation((...logArguments) => appendText(`${format(...logArguments)}\n`)),
    );
  }
  return output;
}
