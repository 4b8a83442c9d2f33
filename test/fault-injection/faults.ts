import { chmodSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listCrashLoopFaults } from "./crash-loop.ts";
import type { TestDeployment } from "./deployment.ts";
import {
  GIT_FETCH_PATTERN,
  registerRequestHook,
  registerRoleHook,
  WRITE_PATTERNS,
  type WriteName,
} from "./injection-points.ts";
import type { SeededRandom } from "./random.ts";
import { listRestoreFaults } from "./restore.ts";
import type { ScenarioStep } from "./scenario.ts";

/** Records the fault as injected, and as active until `faultEnd` resolves. */
export type InjectFault = (faultEnd?: Promise<unknown>) => void;

export type Fault = {
  kind: string;
  injectionPoint: string;
  /** Runs before the step begins. */
  prepare?(): Promise<void>;
  /** Returns a function that cancels the fault if it has not been injected yet. */
  schedule(injectFault: InjectFault): () => void;
};

const OVERLOADED_REPLY = { error: { status: 529, type: "overloaded_error" } };
const TRUNCATED_STREAM_REPLY = { cutStream: true } as const;
const TEXT_WRITE_NAMES: WriteName[] = ["new comment", "review", "submission"];

/** Returns the faults for `step` that leave the processes of `deployment` running. */
export function listServiceFaults(
  deployment: TestDeployment,
  step: ScenarioStep,
  random: SeededRandom,
): Fault[] {
  const { github, modelHooks } = deployment;
  const pickDurationMs = (minSeconds: number, maxSeconds: number) =>
    random.pickInteger(minSeconds, maxSeconds) * 1000;
  const listWriteFailures = (
    kind: string,
    writes: WriteName[],
    fault: Parameters<typeof github.failNext>[1],
    durationMs = 0,
  ) =>
    writes.map((name) =>
      createWriteFault(deployment, kind, name, (injectFault, request) => {
        github.failNext(buildExactMatcher(request), fault);
        injectFault(sleep(durationMs));
      }),
    );
  const githubOutageMs = pickDurationMs(5, 25);
  const rateLimitResponse = {
    status: 403,
    headers: { "retry-after": "5" },
    body: { message: "You have exceeded a secondary rate limit." },
  };

  return [
    ...listWriteFailures("5xx, nothing stored", step.writes, { status: 502 }),
    ...listWriteFailures("5xx, write stored", step.writes, { status: 502, shouldApplyRequest: true }),
    ...listWriteFailures(
      "5xx, write stored late",
      step.writes.filter((name) => TEXT_WRITE_NAMES.includes(name)),
      { status: 504, applyDelayMs: 4000 },
      4000,
    ),
    ...listWriteFailures("rate limit", step.writes, rateLimitResponse, 5000),
    ...listFaultsAtAllPoints(deployment, step, "GitHub outage", (injectFault) =>
      injectFault(sleep(githubOutageMs).then(github.failNext({}, { status: 503, failureCount: 1e6 }))),
    ),
    ...listFaultsAtAllPoints(deployment, step, "expired tokens", (injectFault) =>
      injectFault(Promise.resolve(github.expireTokens())),
    ),
    ...listFaultsAtAllPoints(
      deployment,
      step,
      "corrupt mirror",
      (injectFault) => writeCorruptMirrorObjects(deployment) && injectFault(),
    ),
    ...step.roles.flatMap((role) => {
      const [outageMs, truncationCount] = [pickDurationMs(5, 25), random.pickInteger(1, 5)];
      return [
        createRoleFault(deployment, "model overload", role, async (injectFault) => {
          const respondOverloaded = async () => OVERLOADED_REPLY;
          modelHooks.add(respondOverloaded);
          injectFault(sleep(outageMs).then(() => modelHooks.delete(respondOverloaded)));
          return OVERLOADED_REPLY;
        }),
        createRoleFault(deployment, "truncated streams", role, async (injectFault) => {
          let remainingCount = truncationCount - 1;
          const truncateStream = async (request) =>
            request.role === role && remainingCount-- > 0 ? TRUNCATED_STREAM_REPLY : undefined;
          modelHooks.add(truncateStream);
          injectFault(sleep(truncationCount > 1 ? 7000 : 0).then(() => modelHooks.delete(truncateStream)));
          return TRUNCATED_STREAM_REPLY;
        }),
      ];
    }),
    {
      kind: "lost webhooks",
      injectionPoint: "the user's action",
      schedule(injectFault) {
        const { target: originalWebhookTarget } = github.webhooks;
        github.webhooks.target = () => Promise.reject(new Error("No route to the host"));
        injectFault(sleep(3000).then(() => (github.webhooks.target = originalWebhookTarget)));
        return () => {};
      },
    },
  ];
}

/** Returns the process, disk and database faults that can be injected during `step`. */
export function listMachineFaults(
  deployment: TestDeployment,
  step: ScenarioStep,
  random: SeededRandom,
): Fault[] {
  const { github, processes, worker, postgres, pooler, disk } = deployment;
  const [outageMs, diskFullMs] = [random.pickInteger(1, 15) * 1000, random.pickInteger(3, 12) * 1000];
  async function killProcesses(injectFault: InjectFault) {
    const processExit = Promise.all(processes.map((supervisor) => supervisor.terminateProcess("SIGKILL")));
    injectFault(processExit.then(deployment.waitUntilReady));
    await processExit;
  }
  const includeFaultsIf = (condition: unknown, faults: Fault[]) => (condition ? faults : []);

  return [
    ...step.writes.flatMap((name) => [
      createWriteFault(deployment, "kill -9 between a write and its record", name, killProcesses),
      createWriteFault(deployment, "kill -9 before a write", name, async (injectFault, request) => {
        await killProcesses(injectFault);
        github.failNext(buildExactMatcher(request), { status: 0 });
      }),
    ]),
    ...listStageFaults(deployment, step, "kill -9 in a stage", killProcesses),
    ...listFaultsAtAllPoints(deployment, step, "SIGTERM", (injectFault) =>
      injectFault(drainProcesses(deployment)),
    ),
    ...includeFaultsIf(
      disk.isTmpfs,
      listFaultsAtAllPoints(deployment, step, "full disk", (injectFault) => {
        disk.fill();
        injectFault(
          sleep(diskFullMs)
            .then(disk.freeSpace)
            .then(postgres?.ensureRunning)
            .then(deployment.waitUntilReady),
        );
      }),
    ),
    ...listCrashLoopFaults(deployment, step),
    ...listRestoreFaults(deployment, step),
    ...includeFaultsIf(
      pooler,
      listFaultsAtAllPoints(deployment, step, "pooler restart", async (injectFault) => {
        const poolerExit = pooler.kill();
        injectFault(poolerExit.then(() => sleep(outageMs)).then(pooler.restart));
        await poolerExit;
      }),
    ),
    ...includeFaultsIf(postgres, [
      ...listFaultsAtAllPoints(deployment, step, "database restart", async (injectFault) => {
        const postgresExit = postgres.crash();
        injectFault(postgresExit.then(() => sleep(outageMs)).then(postgres.ensureRunning));
        await postgresExit;
      }),
      ...listFaultsAtAllPoints(deployment, step, "one of two workers is killed", async (injectFault) => {
        await worker.terminateProcess("SIGKILL", sleep(15_000));
        injectFault();
      }),
      ...listFaultsAtAllPoints(deployment, step, "one of two workers stalls", (injectFault) =>
        injectFault(worker.suspendProcess(16_000)),
      ),
    ]),
  ];
}

async function drainProcesses({ processes, model, violations, waitUntilReady }: TestDeployment) {
  const streamingCalls = model.calls.filter(({ endedAt }) => endedAt === null);
  const exitCodes = await Promise.all(processes.map((supervisor) => supervisor.terminateProcess("SIGTERM")));
  if (exitCodes.some((code) => code !== 0))
    violations.push(`SIGTERM resulted in the exit codes ${exitCodes}`);
  if (streamingCalls.some(({ isAborted }) => isAborted))
    violations.push(`SIGTERM aborted at least one of ${streamingCalls.length} streaming model responses`);
  await waitUntilReady();
}

type FaultAction = (injectFault: InjectFault) => unknown;

function listFaultsAtAllPoints(
  deployment: TestDeployment,
  step: ScenarioStep,
  kind: string,
  faultAction: FaultAction,
): Fault[] {
  return [
    ...listStageFaults(deployment, step, kind, faultAction),
    ...step.writes.map((name) => createWriteFault(deployment, kind, name, faultAction)),
  ];
}

function listStageFaults(
  deployment: TestDeployment,
  step: ScenarioStep,
  kind: string,
  faultAction: FaultAction,
): Fault[] {
  const fetchFault: Fault = {
    kind,
    injectionPoint: "fetch",
    schedule: (injectFault) =>
      registerRequestHook(deployment, GIT_FETCH_PATTERN, () => faultAction(injectFault)),
  };
  const modelFaults = step.roles.map((role) =>
    createRoleFault(deployment, kind, role, async (injectFault, { beginResponse }) => {
      await beginResponse();
      await faultAction(injectFault);
      return undefined;
    }),
  );
  return step.hasFetch ? [fetchFault, ...modelFaults] : modelFaults;
}

function createWriteFault(deployment: TestDeployment, kind: string, name: WriteName, faultAction): Fault {
  return {
    kind,
    injectionPoint: name,
    schedule: (injectFault) =>
      registerRequestHook(deployment, WRITE_PATTERNS[name], (request) => faultAction(injectFault, request)),
  };
}

function createRoleFault(
  deployment: TestDeployment,
  kind: string,
  role: ScenarioStep["roles"][number],
  faultAction,
): Fault {
  return {
    kind,
    injectionPoint: role,
    schedule: (injectFault) =>
      registerRoleHook(deployment, role, (controls) => faultAction(injectFault, controls)),
  };
}

function buildExactMatcher({ method, path, body }: { method: string; path: string; body: string }) {
  const toLiteralPattern = (text: string) =>
    new RegExp(
      `^${text.replace(/[^\w\s]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}$`,
      "u",
    );
  return { method, path: toLiteralPattern(path), body: toLiteralPattern(body) };
}

/** Overwrites the start of every git object and pack under `dataDir`. Returns false if there were none. */
function writeCorruptMirrorObjects({ dataDir }: TestDeployment): boolean {
  let isCorrupt = false;
  try {
    const mirrorsDirectory = join(dataDir, "mirrors");
    for (const name of readdirSync(mirrorsDirectory, { recursive: true, encoding: "utf8" })) {
      const file = join(mirrorsDirectory, name);
      if (!name.includes("/objects/") || !statSync(file).isFile()) continue;
      chmodSync(file, 0o644);
      writeFileSync(file, "not what git wrote", { flag: "r+" });
      isCorrupt = true;
    }
  } catch (error) {
    // Git adds and removes files concurrently.
    if (error.code !== "ENOENT") throw error;
  }
  return isCorrupt;
}
