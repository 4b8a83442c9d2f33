import { setTimeout as sleep } from "node:timers/promises";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import type { TestDeployment } from "./deployment.ts";
import type { Fault } from "./faults.ts";
import {
  checkDuplicateWrites,
  checkFalsePass,
  checkLedgers,
  checkLostWork,
  checkResumeLatency,
  computeMaxStallMs,
  type TimeSpan,
  type WorkItem,
} from "./invariants.ts";
import {
  captureHeadSnapshot,
  collectBotWrites,
  listAcknowledgedDeliveries,
  listProgressTimestamps,
  listStoredDeliveries,
  loadCallLedger,
} from "./observations.ts";
import type { ScenarioStep, TestPull } from "./scenario.ts";
import { listStuckWork } from "./stuck-work.ts";

const STEP_TIMEOUT_MS = 90_000;

export type InjectedFault = TimeSpan & Pick<Fault, "kind" | "injectionPoint">;

export type FaultScheduler = {
  selectFaults(step: ScenarioStep): Fault[];
  onStep(step: ScenarioStep, faults: InjectedFault[], stallMs: number, isCompleted: boolean): void;
  shouldContinue(step: ScenarioStep, isCompleted: boolean): boolean;
};

/** Repeatedly runs `scenario` on a pull request in each repository of `deployment`, and returns the violations. */
export async function runScenarioWorker(
  deployment: TestDeployment,
  scenario: ScenarioStep[],
  scheduler: FaultScheduler,
) {
  const { github, model } = deployment;
  const [allPulls, workItems, injectedFaults]: [TestPull[], WorkItem[], InjectedFault[]] = [[], [], []];
  const falsePasses = new Set<string>();
  let currentPulls: TestPull[] = [];
  // GitHub's state changes only on a request, so checking before each request observes every state.
  const recordFalsePasses = () => {
    for (const testPull of currentPulls.filter(({ pull }) => pull))
      for (const violation of checkFalsePass(captureHeadSnapshot(testPull, model)))
        falsePasses.add(`${testPull.path}: ${violation}`);
  };
  github.onRequest(({ isWrite }) => isWrite && recordFalsePasses());

  // If a process does not restart, this worker stops, and its records are still checked.
  let hasFailed = false;
  const recordError = (error: Error) => {
    hasFailed = true;
    deployment.violations.push(error.message);
  };

  async function runStep(step: ScenarioStep): Promise<boolean> {
    const [faults, faultEndPromises]: [InjectedFault[], Promise<unknown>[]] = [[], []];
    const scheduledFaults = scheduler.selectFaults(step);
    for (const { prepare } of scheduledFaults) await prepare?.().catch(recordError);
    const cancelCallbacks = scheduledFaults.map(({ kind, injectionPoint, schedule }) =>
      schedule((faultEndPromise = Promise.resolve()) => {
        const fault = { kind, injectionPoint, startedAt: Date.now(), endedAt: Number.POSITIVE_INFINITY };
        faults.push(fault);
        faultEndPromises.push(faultEndPromise.catch(recordError).finally(() => (fault.endedAt = Date.now())));
      }),
    );
    const stepWorkItems = await Promise.all(
      currentPulls.map(async (testPull): Promise<WorkItem> => {
        const startedAt = Date.now();
        const isDone = await step.performAction(testPull, deployment.panel);
        const isOverdue = () =>
          Date.now() > Math.max(startedAt, ...faults.map(({ endedAt }) => endedAt)) + STEP_TIMEOUT_MS;
        while (!isDone() && !isOverdue()) await sleep(400);
        recordFalsePasses();
        const name = `${step.name} of ${testPull.path} (${faults.map(({ kind, injectionPoint }) => `${kind} at ${injectionPoint}`).join("; ")})`;
        return {
          name,
          startedAt,
          endedAt: isDone() ? Date.now() : null,
          progressTimes: listProgressTimestamps(testPull, github, model),
        };
      }),
    );
    for (const cancelFault of cancelCallbacks) cancelFault();
    await Promise.all(faultEndPromises);
    if (!hasFailed) await deployment.waitUntilReady().catch(recordError);
    workItems.push(...stepWorkItems);
    injectedFaults.push(...faults);
    const isCompleted = stepWorkItems.every(({ endedAt }) => endedAt !== null);
    scheduler.onStep(
      step,
      faults,
      Math.max(...stepWorkItems.map((workItem) => computeMaxStallMs(workItem, faults))),
      isCompleted,
    );
    return isCompleted;
  }

  let isFinished = false;
  while (!isFinished) {
    currentPulls = deployment.repositories.map(
      (repository, index) => ({ repository, path: `src/part-${allPulls.length + index}.ts` }) as TestPull,
    );
    allPulls.push(...currentPulls);
    for (const step of scenario) {
      const isCompleted = await runStep(step);
      isFinished = hasFailed || !scheduler.shouldContinue(step, isCompleted);
      if (isFinished || !isCompleted) break;
    }
  }

  await Promise.all(deployment.processes.map((supervisor) => supervisor.stop("SIGTERM")));
  recordFalsePasses();
  const { db, close } = await openDatabaseFromEnv(deployment.env);
  const [deliveries, ledger, stuckWork] = await Promise.all([
    listStoredDeliveries(db),
    loadCallLedger(db),
    listStuckWork(db),
  ]).finally(close);
  // A restore discards rows newer than the backup. Those deliveries count as stored, and those calls may be repeated.
  const records = [...deployment.discardedRecords, { deliveries, ledger }];
  const storedDeliveries = records.flatMap((record) => record.deliveries);
  return {
    pullCount: allPulls.length,
    violations: [
      ...checkLostWork(workItems, listAcknowledgedDeliveries(github), storedDeliveries),
      ...allPulls.flatMap((testPull) =>
        checkDuplicateWrites(collectBotWrites(testPull)).map((text) => `${testPull.path}: ${text}`),
      ),
      ...checkLedgers(
        records.map((record) => record.ledger),
        model.calls.length,
      ),
      ...stuckWork,
      ...falsePasses,
      ...checkResumeLatency(workItems, injectedFaults),
      ...deployment.violations,
      ...deployment.processes.flatMap(({ crashMessages }) => crashMessages),
      ...github.violations,
      ...model.violations,
    ],
  };
}
