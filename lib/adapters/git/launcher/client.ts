import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { createFailureResult, type LauncherReply, type LauncherRequest } from "./messages.ts";
import type { GitCommand, GitExit } from "./spawn-git.ts";

type LauncherResult = LauncherReply["result"];

type LauncherClient = {
  postRequest(request: LauncherRequest): void;
  /** Sends `request` and waits for its reply. Once the launcher has exited, the result is a failure. */
  sendAndAwaitReply(request: LauncherRequest): Promise<LauncherResult>;
};

let currentLauncher: LauncherClient | undefined;
let nextId = 0;

/**
 * Like `spawnGit`, but a small helper process starts git. `spawn` forks, which blocks the event loop for a time
 * proportional to the caller's memory. The launcher starts lazily, and restarts if it has exited.
 */
export async function* spawnGitInLauncher(
  command: GitCommand,
  signal?: AbortSignal,
): AsyncGenerator<Buffer, GitExit> {
  currentLauncher ??= startLauncher();
  const { postRequest, sendAndAwaitReply } = currentLauncher;
  const id = nextId++;
  const onAbort = (): void => postRequest({ id, type: "abort" });
  signal?.addEventListener("abort", onAbort);
  let iteratorResult = await sendAndAwaitReply({
    id,
    type: "start",
    command,
    isAbortable: signal !== undefined,
  });
  try {
    for (; !iteratorResult.done; iteratorResult = await sendAndAwaitReply({ id, type: "read" }))
      yield iteratorResult.value;
    return iteratorResult.value;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    if (!iteratorResult.done) postRequest({ id, type: "close" });
  }
}

function startLauncher(): LauncherClient {
  // The bundle has an adjacent `git-launcher.js`. When run from source, Node strips the types of `main.ts`.
  const entryFile = import.meta.filename.endsWith(".ts") ? "main.ts" : "git-launcher.js";
  const child: ChildProcess = fork(join(import.meta.dirname, entryFile), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const resolversById = new Map<number, (result: LauncherResult) => void>();
  let failureResult: LauncherResult | undefined;

  function resolveCall({ id, result }: LauncherReply): void {
    resolversById.get(id)?.(result);
    resolversById.delete(id);
    // An idle launcher must not keep this process alive.
    if (resolversById.size === 0) child.unref();
  }

  function failPendingCalls(error: Error): void {
    if (failureResult) return;
    const result = createFailureResult(error);
    failureResult = result;
    currentLauncher = undefined;
    for (const id of resolversById.keys()) resolveCall({ id, result });
  }

  function postRequest(request: LauncherRequest): void {
    if (!failureResult) child.send(request);
  }

  child
    .on("message", resolveCall)
    .on("error", failPendingCalls)
    .on("exit", (status, signal) =>
      failPendingCalls(new Error(`the git launcher exited with ${signal ?? status}`)),
    );
  child.channel?.unref();
  return {
    postRequest,
    async sendAndAwaitReply(request) {
      if (failureResult) return failureResult;
      child.ref();
      postRequest(request);
      return new Promise((resolve) => resolversById.set(request.id, resolve));
    },
  };
}
