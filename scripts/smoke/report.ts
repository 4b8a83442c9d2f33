import { EXIT_STATUS } from "#/lib/cli/exit.ts";
import { formatErrorLine } from "#/lib/cli/instance.ts";
import { type AssumptionName, DESCRIPTIONS_BY_ASSUMPTION } from "./assumptions.ts";

export type AssumptionResult = { status: "passed" | "failed" | "not_checked"; message: string };

const STATUS_LABELS: Record<AssumptionResult["status"], string> = {
  passed: "passed",
  failed: "FAILED",
  not_checked: "not checked",
};
const LABEL_WIDTH = 13;

export function createResult(isMet: boolean, message: string): AssumptionResult {
  return { status: isMet ? "passed" : "failed", message };
}

/** Thrown if an assumption that later checks depend on did not pass. */
export class PrerequisiteError extends Error {}

/** Collects the results, and prints each one when it is known. */
export class SmokeReport {
  readonly #resultsByAssumption = new Map<AssumptionName, AssumptionResult>();
  #errorCount = 0;
  readonly printLine: (line: string) => void;
  /** Aborts on an interrupt or at the run's timeout. */
  private readonly signal: AbortSignal;

  constructor(printLine: (line: string) => void, signal: AbortSignal) {
    this.printLine = printLine;
    this.signal = signal;
  }

  recordResult(name: AssumptionName, assumptionResult: AssumptionResult): void {
    this.#resultsByAssumption.set(name, assumptionResult);
    const { status, message } = assumptionResult;
    const indent = " ".repeat(LABEL_WIDTH);
    this.printLine(`${STATUS_LABELS[status].padEnd(LABEL_WIDTH)}${name}`);
    if (status === "failed") this.printLine(`${indent}Expected: ${DESCRIPTIONS_BY_ASSUMPTION[name]}`);
    if (status !== "passed")
      this.printLine(`${indent}${status === "failed" ? "Observed" : "Reason"}: ${message}`);
  }

  skipDependents(prerequisite: AssumptionName, names: AssumptionName[]): void {
    for (const name of names)
      this.recordResult(name, {
        status: "not_checked",
        message: `Prerequisite ${prerequisite} did not pass.`,
      });
  }

  /** Records an error outside any assumption, such as a failed cleanup. */
  recordError(message: string): void {
    this.#errorCount += 1;
    this.printLine(`${"ERROR".padEnd(LABEL_WIDTH)}${message}`);
  }

  /** An error in `runCheck` fails the assumption, unless the user interrupted the run. Returns whether it passed. */
  async checkAssumption(name: AssumptionName, runCheck: () => Promise<AssumptionResult>): Promise<boolean> {
    this.signal.throwIfAborted();
    const assumptionResult = await runCheck().catch((error: unknown) => {
      if (this.signal.aborted && this.signal.reason.name !== "TimeoutError") throw error;
      return createResult(false, formatErrorLine(error));
    });
    this.recordResult(name, assumptionResult);
    return assumptionResult.status === "passed";
  }

  async requireAssumption(name: AssumptionName, runCheck: () => Promise<AssumptionResult>): Promise<void> {
    if (!(await this.checkAssumption(name, runCheck)))
      throw new PrerequisiteError(`Prerequisite ${name} did not pass.`);
  }

  /** Reports each assumption without a result as not checked, prints the totals, and returns the exit status. */
  finishRun(reason: string): number {
    for (const name of Object.keys(DESCRIPTIONS_BY_ASSUMPTION) as AssumptionName[]) {
      if (!this.#resultsByAssumption.has(name))
        this.recordResult(name, { status: "not_checked", message: reason });
    }
    const countResults = (status: AssumptionResult["status"]): number =>
      [...this.#resultsByAssumption.values()].filter((assumptionResult) => assumptionResult.status === status)
        .length;
    const [failedCount, uncheckedCount] = [countResults("failed"), countResults("not_checked")];
    this.printLine(`${countResults("passed")} passed, ${failedCount} failed, ${uncheckedCount} not checked.`);
    if (failedCount + this.#errorCount > 0) return 1;
    return uncheckedCount > 0 ? EXIT_STATUS.INCOMPLETE : EXIT_STATUS.PASS;
  }
}
