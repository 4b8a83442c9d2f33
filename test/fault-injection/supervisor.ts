import { setTimeout as sleep } from "node:timers/promises";
import { spawnTribunal } from "#/test/support/production.ts";

/** A process that sends this text to the model is killed by crash-preload.js. */
export const CRASH_TRIGGER = "crash-the-reviewing-process";

const CRASH_ENV = { CRASH_TRIGGER, NODE_OPTIONS: `--import=${new URL("crash-preload.js", import.meta.url)}` };

/** Runs `tribunal serve` or `tribunal worker`, and restarts it whenever it exits, like systemd or Docker. */
export function startSupervisor(
  command: "serve" | "worker",
  env: Record<string, string | undefined>,
  cwd: string,
) {
  const childProcesses: ReturnType<typeof spawnTribunal>[] = [];
  const signalledProcesses = new Set<unknown>();
  const crashMessages: string[] = [];
  let injectedCrashCount = 0;
  let shouldRestart = true;
  let isReady = false;
  let restartBarrier: Promise<unknown> = Promise.resolve();

  const restartLoop = (async () => {
    while (shouldRestart) {
      const childProcess = spawnTribunal([command], { env: { ...env, ...CRASH_ENV }, cwd });
      childProcesses.push(childProcess);
      childProcess.waitForOutput(/is listening|is running/).then(
        () => (isReady = true),
        () => sleep(0),
      );
      const { stderr } = await childProcess.exitResult;
      const stderrTail = stderr.trim().split("\n").slice(-8).join("\n");
      // If the worker of `serve` is a child process, `serve` reports the crash after this line.
      if (stderr.split("\n").includes(CRASH_TRIGGER)) injectedCrashCount++;
      else if (isReady && !signalledProcesses.has(childProcess) && !/The disk is full\.\W*$/.test(stderrTail))
        crashMessages.push(`${command} exited unexpectedly: ${stderrTail.slice(-600)}`);
      const restartDelayMs = isReady ? 0 : 1000;
      isReady = false;
      await Promise.all([restartBarrier, sleep(restartDelayMs)]);
    }
  })();

  function sendSignal(signalName: NodeJS.Signals) {
    signalledProcesses.add(childProcesses.at(-1));
    return childProcesses.at(-1).sendSignal(signalName);
  }
  return {
    /** The unexpected exits, which a restart would hide. A crash is acceptable only while the disk is full. */
    crashMessages,
    getInjectedCrashCount: () => injectedCrashCount,
    getOutput: () =>
      childProcesses.map((childProcess) => childProcess.getOutput()).join(`\n--- ${command} was restarted\n`),
    async waitUntilReady() {
      for (const startedAt = Date.now(); !isReady; await sleep(50))
        if (Date.now() - startedAt > 180_000)
          throw new Error(`${command} failed to start:\n${childProcesses.at(-1)?.getOutput().slice(-600)}`);
    },
    /** Sends `signalName`, and resolves to the exit code. The process restarts once `restartCondition` resolves. */
    async terminateProcess(signalName: "SIGKILL" | "SIGTERM", restartCondition?: Promise<unknown>) {
      if (restartCondition) restartBarrier = restartCondition;
      const { code } = await sendSignal(signalName);
      isReady = false;
      return code;
    },
    async suspendProcess(durationMs: number) {
      const childProcess = childProcesses.at(-1);
      void childProcess?.sendSignal("SIGSTOP");
      await sleep(durationMs);
      void childProcess?.sendSignal("SIGCONT");
    },
    async stop(signalName: "SIGKILL" | "SIGTERM") {
      shouldRestart = false;
      await sendSignal(signalName);
      await restartLoop;
    },
  };
}
