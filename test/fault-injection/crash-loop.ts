import { setTimeout as sleep } from "node:timers/promises";
import { getBotOutput } from "#/test/support/test-environment.ts";
import type { ModelHook, TestDeployment } from "./deployment.ts";
import type { Fault } from "./faults.ts";
import type { ScenarioStep } from "./scenario.ts";
import { CRASH_TRIGGER } from "./supervisor.ts";

const EXPECTED_CRASH_COUNT = 3;
const CRASH_LOOP_TIMEOUT_MS = 240_000;

/**
 * Returns a fault that opens a pull request whose review crashes the process, while the iterations of `step` wait for
 * the model.
 */
export function listCrashLoopFaults(deployment: TestDeployment, step: ScenarioStep): Fault[] {
  if (step.roles.length === 0) return [];
  const countAllCrashes = () =>
    deployment.processes.reduce((sum, supervisor) => sum + supervisor.getInjectedCrashCount(), 0);

  const scheduleFault: Fault["schedule"] = (injectFault) => {
    const initialCrashCount = countAllCrashes();
    const countCrashes = () => countAllCrashes() - initialCrashCount;
    let isInjected = false;
    // The step's iterations stay running until the second crash, so that they are also suspected of causing it.
    const blockModelCall: ModelHook = async (_request, { beginResponse, signal }) => {
      if (!isInjected) injectFault(runCrashLoop(deployment, countCrashes).finally(removeHook));
      isInjected = true;
      await beginResponse();
      while (
        deployment.modelHooks.has(blockModelCall) &&
        countCrashes() < EXPECTED_CRASH_COUNT - 1 &&
        !signal.aborted
      )
        await sleep(100);
      return undefined;
    };
    const removeHook = () => void deployment.modelHooks.delete(blockModelCall);
    deployment.modelHooks.add(blockModelCall);
    return removeHook;
  };
  return [{ kind: "crash loop", injectionPoint: "another review", schedule: scheduleFault }];
}

async function runCrashLoop({ repositories, violations }: TestDeployment, countCrashes: () => number) {
  const pull = await repositories[0].openPull({
    title: "Crash the process",
    files: { "src/crash.ts": `export const trigger = "${CRASH_TRIGGER}";\n` },
  });
  const hasEnded = () =>
    getBotOutput(pull).check?.conclusion === "action_required" &&
    getBotOutput(pull).summary?.includes("crashed");
  const deadline = Date.now() + CRASH_LOOP_TIMEOUT_MS;
  while (!hasEnded() && Date.now() < deadline) await sleep(400);
  if (!hasEnded())
    violations.push(`a review in a crash loop was not INCOMPLETE after ${CRASH_LOOP_TIMEOUT_MS} ms`);
  if (countCrashes() !== EXPECTED_CRASH_COUNT)
    violations.push(`a review crashed the process ${countCrashes()} times, expected ${EXPECTED_CRASH_COUNT}`);
  await pull.close();
}
