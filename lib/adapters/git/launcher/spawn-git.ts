import { type ChildProcess, spawn } from "node:child_process";

export type GitCommand = { args: string[]; cwd: string; env: NodeJS.ProcessEnv; input?: string };

/** `status` is an `Error` if git could not be started, and null if the signal `signalCode` terminated it. */
export type GitExit = { status: number | null | Error; signalCode: string | null; stderr: string };

/** Runs `command` and yields its stdout. Aborting `signal` or leaving the loop early kills the process. */
export type SpawnGit = (command: GitCommand, signal?: AbortSignal) => AsyncGenerator<Buffer, GitExit>;

/** Starts git with `args` as a child of this process. */
export async function* spawnGit(
  { args, cwd, env, input }: GitCommand,
  signal?: AbortSignal,
): AsyncGenerator<Buffer, GitExit> {
  // A fetch spawns child processes, so an abortable call gets a process group that can be killed as a whole.
  const child = spawn("git", args, { cwd, env, detached: signal !== undefined });
  const onAbort = (): void => killProcessGroup(child);
  signal?.addEventListener("abort", onAbort);
  const exitStatus = new Promise<GitExit["status"]>((resolve) =>
    child.on("error", resolve).on("close", resolve),
  );

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr += text;
  });
  // Git may exit before it reads stdin. The exit status reports that failure.
  child.stdin.on("error", () => {}).end(input);

  try {
    yield* child.stdout;
    const status = await exitStatus;
    return { status, signalCode: child.signalCode, stderr };
  } finally {
    signal?.removeEventListener("abort", onAbort);
    if (child.pid !== undefined) child.kill();
  }
}

function killProcessGroup(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    process.kill(-child.pid);
  } catch {
    // The group has already exited, or the platform has no process groups.
    child.kill();
  }
}
