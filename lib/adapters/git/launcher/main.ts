// The launcher process. Node runs it unbundled in tests, so its value imports are relative and have an extension.
import { createFailureResult, type LauncherReply, type LauncherRequest } from "./messages.ts";
import { type GitExit, spawnGit } from "./spawn-git.ts";

type GitRun = { stdoutIterator: AsyncIterator<Buffer, GitExit>; abortController?: AbortController };

const runsById = new Map<number, GitRun>();

process.on("message", async (request: LauncherRequest) => {
  const { id, type } = request;
  if (type === "start") {
    const abortController = request.isAbortable ? new AbortController() : undefined;
    runsById.set(id, { stdoutIterator: spawnGit(request.command, abortController?.signal), abortController });
  }
  const gitRun = runsById.get(id);
  if (!gitRun) return;
  if (type === "abort") return gitRun.abortController?.abort();
  if (type === "close") {
    runsById.delete(id);
    return gitRun.stdoutIterator.return?.();
  }

  const iteratorResult = await gitRun.stdoutIterator.next().catch(createFailureResult);
  if (iteratorResult.done) runsById.delete(id);
  // A send fails only after the parent has exited, which `disconnect` handles.
  process.send?.({ id, result: iteratorResult } satisfies LauncherReply, () => {});
});

process.on("disconnect", () => {
  for (const { abortController } of runsById.values()) abortController?.abort();
  process.exit();
});

// A terminal or a supervisor signals the whole process group, and the server still runs git while it drains.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
