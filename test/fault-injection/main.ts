import { mkdtempSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { DATABASE_KINDS, type DatabaseKind, startTestDeployment, type TestDeployment } from "./deployment.ts";
import { type Fault, listMachineFaults, listServiceFaults } from "./faults.ts";
import { createSeededRandom, type SeededRandom } from "./random.ts";
import { SCENARIO_STEPS, type ScenarioStep } from "./scenario.ts";
import { type InjectedFault, runScenarioWorker } from "./scenario-worker.ts";

/** The faults of the short CI run, by step name: one kill, one restore, and the faults that clear immediately. */
const SHORT_RUN_FAULTS: Record<string, [kind: string, injectionPoint: string][]> = {
  "first review": [
    ["expired tokens", "fetch"],
    ["kill -9 between a write and its record", "review"],
  ],
  "reply and command": [["5xx, write stored", "submission"]],
  "fixing push": [
    ["corrupt mirror", "recheck"],
    ["restore of an older backup", "resolution"],
  ],
  response: [["5xx, write stored", "push"]],
  merge: [["5xx, write stored", "merge"]],
};

const options = new Command("npm run faults --")
  .option("--seed <number>", "determines the faults and their order", parsePositiveInteger, 1)
  .option("--faults <count>", "minimum number of faults to inject", parsePositiveInteger, 200)
  .option("--lanes <count>", "number of concurrent instances", parsePositiveInteger, 6)
  .addOption(new Option("--database <kind>", "use only this database").choices(DATABASE_KINDS))
  .option("--kind <text>", "only the faults whose kind contains this text", "")
  .option("--short", "a few fixed faults, on the embedded database and behind PgBouncer")
  .addHelpText("after", "\nSIGUSR2 ends the run after the steps that are in progress, with its report.")
  .parse()
  .opts();

const defaultDatabases: DatabaseKind[] = options.short ? ["embedded", "pgbouncer"] : DATABASE_KINDS;
const databases: DatabaseKind[] = options.database ? [options.database] : defaultDatabases;
const accounts = options.short ? ["acme"] : ["acme", "other"];
const scenario = options.short
  ? SCENARIO_STEPS.filter(({ name }) => name in SHORT_RUN_FAULTS)
  : SCENARIO_STEPS;
const cleanupCallbacks: (() => unknown)[] = [];
const injectedFaults: (InjectedFault & { database: DatabaseKind; stallMs: number })[] = [];
const logDirectory = mkdtempSync(join(tmpdir(), "tribunal-faults-"));
const startedAt = Date.now();

let isInterrupted = false;
process.on("SIGUSR2", () => {
  isInterrupted = true;
});
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => runCleanupCallbacks().then(() => process.exit(130)));
process.on("uncaughtException", (error) => {
  console.error(error);
  void runCleanupCallbacks().then(() => process.exit(1));
});
const workerResults = await Promise.all(
  Array.from({ length: options.short ? databases.length : options.lanes }, (_, index) => runWorker(index)),
).finally(runCleanupCallbacks);

const violations = workerResults.flatMap((workerResult) => workerResult.violations);
const expectedFaultCount = options.short
  ? Object.values(SHORT_RUN_FAULTS).flat().length * databases.length
  : options.faults;
if (injectedFaults.length < expectedFaultCount)
  violations.push(`only ${injectedFaults.length} of ${expectedFaultCount} faults were injected`);
const computeMaxStallSeconds = (faults: typeof injectedFaults) =>
  Math.round(Math.max(0, ...faults.map(({ stallMs }) => stallMs)) / 100) / 10;
const rows = [...new Set(injectedFaults.map(({ kind }) => kind))].sort().map((kind) => {
  const faults = injectedFaults.filter((fault) => fault.kind === kind);
  const countEntries = databases.map((name) => [
    name,
    faults.filter(({ database }) => database === name).length,
  ]);
  return [
    kind,
    { ...Object.fromEntries(countEntries), "slowest resumption (s)": computeMaxStallSeconds(faults) },
  ];
});
console.table(Object.fromEntries(rows));
for (const violation of violations) console.log(`VIOLATION ${violation}`);
console.log(
  `Seed ${options.seed}: ${injectedFaults.length} faults on ${workerResults.reduce((sum, { pullCount }) => sum + pullCount, 0)} pull requests ` +
    `in ${Math.round((Date.now() - startedAt) / 1000)} s, ${violations.length} violations, ` +
    `slowest resumption ${computeMaxStallSeconds(injectedFaults)} s at a load of ${loadavg()[1].toFixed(1)} on ${availableParallelism()} cores. ` +
    `The processes' logs are in ${logDirectory}.`,
);
process.exit(violations.length > 0 ? 1 : 0);

async function runWorker(index: number) {
  const database = databases[index % databases.length];
  const name = `${database}-${index}`;
  const deployment = await startTestDeployment(database, accounts, (cleanup) =>
    cleanupCallbacks.push(cleanup),
  );
  if (!deployment.disk.isTmpfs) console.log(`${name} cannot mount a tmpfs, so full-disk faults are skipped.`);
  const random = createSeededRandom(`${options.seed}/${index}`);
  const scheduledFaults: Fault[] = [];
  const saveLogs = () =>
    writeFileSync(
      join(logDirectory, `${name}.log`),
      deployment.processes.map((supervisor) => supervisor.getOutput()).join("\n"),
    );

  const { pullCount, violations } = await runScenarioWorker(deployment, scenario, {
    selectFaults: (step) =>
      options.short
        ? selectFixedFaults(deployment, step, random)
        : selectRandomFaults(deployment, step, random, scheduledFaults),
    shouldContinue: (step, isCompleted) =>
      !isInterrupted &&
      (options.short ? isCompleted && step !== scenario.at(-1) : injectedFaults.length < options.faults),
    onStep(step, faults, stallMs, isCompleted) {
      injectedFaults.push(...faults.map((fault) => ({ ...fault, database, stallMs })));
      const faultSummary =
        faults.map(({ kind, injectionPoint }) => `${kind} at ${injectionPoint}`).join("; ") || "no fault";
      const durationText = isCompleted ? `${(stallMs / 1000).toFixed(1)} s` : "not completed";
      console.log(
        `${String(injectedFaults.length).padStart(3)} ${name} ${step.name}: ${faultSummary} (${durationText})`,
      );
      saveLogs();
    },
  }).finally(saveLogs);
  return { pullCount, violations: violations.map((text) => `${name}: ${text}`) };
}

/**
 * Selects faults for `step`, each with a distinct injection point. Prefers the least frequent kind in
 * `scheduledFaults`, so that a short run covers all kinds.
 */
function selectRandomFaults(
  deployment: TestDeployment,
  step: ScenarioStep,
  random: SeededRandom,
  scheduledFaults: Fault[],
): Fault[] {
  const countKindUses = ({ kind }: Fault) =>
    scheduledFaults.filter((fault) => fault.kind === kind).length / (kind.startsWith("kill") ? 2 : 1);
  const selectedFaults: Fault[] = [];
  for (const listFaults of [listMachineFaults, listServiceFaults, listServiceFaults]) {
    const candidates = listFaults(deployment, step, random).filter(
      (fault) =>
        fault.kind.includes(options.kind) &&
        selectedFaults.every(
          ({ kind, injectionPoint }) => fault.kind !== kind && fault.injectionPoint !== injectionPoint,
        ),
    );
    selectedFaults.push(
      ...random
        .shuffleItems(candidates)
        .sort((a, b) => countKindUses(a) - countKindUses(b))
        .slice(0, 1),
    );
  }
  scheduledFaults.push(...selectedFaults);
  return selectedFaults;
}

function selectFixedFaults(deployment: TestDeployment, step: ScenarioStep, random: SeededRandom): Fault[] {
  return [
    ...listMachineFaults(deployment, step, random),
    ...listServiceFaults(deployment, step, random),
  ].filter((fault) =>
    SHORT_RUN_FAULTS[step.name]?.some(
      ([kind, injectionPoint]) => fault.kind === kind && fault.injectionPoint === injectionPoint,
    ),
  );
}

async function runCleanupCallbacks() {
  for (const cleanupCallback of cleanupCallbacks.splice(0).reverse()) await cleanupCallback();
}

function parsePositiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError(`"${text}" is not a positive integer.`);
  return Number(text);
}
