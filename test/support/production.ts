import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NO_CLOUD_METADATA_ENV } from "./isolate.ts";
import { getInheritedTuningEnv } from "./process-tuning.ts";

type EnvironmentVariables = Record<string, string | undefined>;
type SpawnOptions = { cwd?: string; env?: EnvironmentVariables; program?: string };
export type ProcessResult = { code: number | null; stdout: string; stderr: string };

export type ProductionServer = {
  url: string;
  pid: number;
  /** Sends SIGTERM and resolves to the exit code. */
  stop(): Promise<number | null>;
  kill(): Promise<void>;
  /** Returns the stdout and stderr captured so far. */
  getOutput(): string;
};

// `npm test` and `npm run bench` build the bundle. Before calling vitest directly, run `npm run build`.
export const BUNDLE_PATH = join(import.meta.dirname, "../../dist/tribunal.js");

/** Starts the built server on a free port, with the variables in `env`. */
export async function startProduction(
  env: EnvironmentVariables,
  { cwd }: Pick<SpawnOptions, "cwd"> = {},
): Promise<ProductionServer> {
  const tribunal = spawnTribunal(["serve"], { cwd, env: { PORT: "0", ...env } });
  const [, url = ""] = await tribunal.waitForOutput(/listening on (\S+)\n/);
  return {
    url,
    pid: tribunal.pid,
    stop: async () => (await tribunal.sendSignal("SIGTERM")).code,
    kill: async () => void (await tribunal.sendSignal("SIGKILL")),
    getOutput: tribunal.getOutput,
  };
}

/** Runs the built CLI with `args`, and resolves when it exits. */
export function runTribunal(args: string[], options: SpawnOptions = {}): Promise<ProcessResult> {
  return spawnTribunal(args, options).exitResult;
}

/** Starts the built CLI with only PATH, HOME, the tuning variables and `env`. `cwd` defaults to an empty directory. */
export function spawnTribunal(args: string[], { cwd, env, program = BUNDLE_PATH }: SpawnOptions = {}) {
  const childProcess = spawn(process.execPath, [program, ...args], {
    cwd: cwd ?? mkdtempSync(join(tmpdir(), "tribunal-cwd-")),
    env: {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      XDG_CACHE_HOME: join(tmpdir(), `tribunal-cache-${randomUUID()}`),
      ...getInheritedTuningEnv(),
      ...NO_CLOUD_METADATA_ENV,
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const outputByStream = { stdout: "", stderr: "" };
  for (const streamName of ["stdout", "stderr"] as const) {
    childProcess[streamName].setEncoding("utf8").on("data", (chunk) => {
      outputByStream[streamName] += chunk;
    });
  }
  const getOutput = () => outputByStream.stdout + outputByStream.stderr;
  const exitResult: Promise<ProcessResult> = once(childProcess, "close").then(([code]) => ({
    code,
    ...outputByStream,
  }));
  return {
    pid: childProcess.pid as number,
    exitResult,
    getOutput,
    sendSignal(signal: NodeJS.Signals) {
      childProcess.kill(signal);
      return exitResult;
    },
    waitForOutput: (pattern: RegExp) =>
      new Promise<RegExpExecArray>((resolve, reject) => {
        const checkOutput = () => {
          const match = pattern.exec(outputByStream.stdout);
          if (match) resolve(match);
        };
        childProcess.stdout.on("data", checkOutput);
        checkOutput();
        exitResult.then(({ code }) =>
          reject(new Error(`tribunal exited with code ${code} before printing ${pattern}:\n${getOutput()}`)),
        );
      }),
  };
}
