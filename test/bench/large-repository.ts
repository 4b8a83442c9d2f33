import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { type BenchmarkRow, buildBenchmarkRow, computeMedian } from "./harness/benchmark-row.ts";

const FILE_COUNT = 5_000;
const FUNCTIONS_PER_MODULE = 24;
const RUN_COUNT = 3;
const CHANGE_BRANCH = "change";

type BriefMeasurement = { coldSeconds: number; afterPushSeconds: number; megabytes: number };

/** Measures building the brief for a 20-file change in a 5,000-file repository, cold and again after a push. */
export async function measureLargeRepository(): Promise<BenchmarkRow[]> {
  const directory = mkdtempSync(join(tmpdir(), "tribunal-large-"));
  // The script is written next to the bundle, because it uses the bundle's parser thread and packages.
  const timingScriptPath = join(import.meta.dirname, "../../dist/time-brief.js");
  try {
    createHistory(directory);
    await build({
      entryPoints: [join(import.meta.dirname, "harness/time-brief.ts")],
      outfile: timingScriptPath,
      bundle: true,
      format: "esm",
      platform: "node",
      packages: "external",
    });
    const measurements: BriefMeasurement[] = Array.from({ length: RUN_COUNT }, () =>
      JSON.parse(
        execFileSync(process.execPath, [timingScriptPath, directory, CHANGE_BRANCH], { encoding: "utf8" }),
      ),
    );
    const getMedian = (key: keyof BriefMeasurement) =>
      computeMedian(measurements.map((measurement) => measurement[key]));
    return [
      buildBenchmarkRow("brief in 5,000 files, cold", getMedian("coldSeconds"), "s", { atMost: 3 }),
      buildBenchmarkRow("brief in 5,000 files, after a push", getMedian("afterPushSeconds"), "s", {
        atMost: 0.5,
      }),
      buildBenchmarkRow("brief in 5,000 files, peak memory", getMedian("megabytes"), "MB", { atMost: 500 }),
    ];
  } finally {
    rmSync(timingScriptPath, { force: true });
    rmSync(directory, { recursive: true, force: true });
  }
}

/**
 * Creates a repository in `directory` with `main`, and two commits on `CHANGE_BRANCH` that add parameters without
 * updating the callers.
 */
function createHistory(directory: string): void {
  const formatCommit = (
    branch: string,
    parentBranch: string | null,
    moduleNumbers: number[],
    changedFunctionCount: number,
  ) => {
    const fileCommands = moduleNumbers.map((moduleNumber) => {
      const text = buildModuleSource(moduleNumber, changedFunctionCount);
      return `M 100644 inline ${getModulePath(moduleNumber)}.ts\ndata ${text.length}\n${text}\n`;
    });
    const parentCommand = parentBranch ? `from refs/heads/${parentBranch}\n` : "";
    return `commit refs/heads/${branch}\ncommitter Author <author@example.com> 0 +0000\ndata 0\n${parentCommand}${fileCommands.join("")}\n`;
  };
  const listModuleNumbers = (moduleCount: number) =>
    Array.from({ length: moduleCount }, (_, index) => Math.floor((index * FILE_COUNT) / moduleCount));
  const fastImportStream =
    formatCommit("main", null, listModuleNumbers(FILE_COUNT), 0) +
    formatCommit(CHANGE_BRANCH, "main", listModuleNumbers(20), 1) +
    formatCommit(CHANGE_BRANCH, null, listModuleNumbers(2), 2);
  execFileSync("git", ["init", "--quiet"], { cwd: directory });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: directory, input: fastImportStream });
}

function getModulePath(moduleNumber: number): string {
  return `src/area${moduleNumber % 50}/module${moduleNumber}`;
}

/**
 * Returns about 7 KB of source for module `moduleNumber`, with an extra parameter in its first `changedFunctionCount`
 * functions. Every module calls two others, and all modules share some identifiers.
 */
function buildModuleSource(moduleNumber: number, changedFunctionCount: number): string {
  const importedModuleNumbers = [(moduleNumber * 7 + 1) % FILE_COUNT, (moduleNumber + 2_501) % FILE_COUNT];
  const listFunctionNames = (moduleNumber: number) =>
    Array.from(
      { length: FUNCTIONS_PER_MODULE },
      (_, functionIndex) => `settleOrder${moduleNumber}Step${functionIndex}`,
    );
  const functionSources = listFunctionNames(moduleNumber).map((name, functionIndex) => {
    const isChanged = functionIndex < changedFunctionCount;
    return `export function ${name}(order: Order${isChanged ? ", rate: number" : ""}): number {
  const subtotal = order.lines.reduce((sum, line) => sum + line.price * line.count, 0);
  logEvent("settled", ${isChanged ? "subtotal * rate" : "subtotal"});
  return subtotal + ${listFunctionNames(importedModuleNumbers[functionIndex % 2])[functionIndex]}(order);
}
`;
  });
  const importStatements = importedModuleNumbers.map((moduleNumber, parity) => {
    const usedNames = listFunctionNames(moduleNumber).filter(
      (_, functionIndex) => functionIndex % 2 === parity,
    );
    return `import { ${usedNames.join(", ")} } from "@/${getModulePath(moduleNumber)}";`;
  });
  return [...importStatements, "", ...functionSources].join("\n");
}
