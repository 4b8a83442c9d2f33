import type { DoctorCheck } from "#/lib/cli/doctor/check.ts";
import type { AssumptionName } from "./assumptions.ts";
import { type AssumptionResult, createResult, type SmokeReport } from "./report.ts";

/** The name of the `doctor --live` check for each assumption. A failure of any other check fails `model-access`. */
const DOCTOR_CHECK_NAMES_BY_ASSUMPTION = new Map<AssumptionName, string>([
  ["tool-calls", "Tool calls"],
  ["output-schema", "Output schema"],
  ["prompt-cache", "Prompt cache"],
]);

/** Records `checks`, the model checks of `doctor --live`, in `report`. Returns whether the models can be called. */
export function recordModelResults(report: SmokeReport, checks: DoctorCheck[]): boolean {
  const mappedCheckNames = [...DOCTOR_CHECK_NAMES_BY_ASSUMPTION.values()];
  const accessFailures = checks.filter(
    ({ name, status }) => status === "fail" && !mappedCheckNames.includes(name),
  );
  report.recordResult(
    "model-access",
    createResult(accessFailures.length === 0, describeChecks(accessFailures)),
  );
  for (const [assumption, checkName] of DOCTOR_CHECK_NAMES_BY_ASSUMPTION)
    report.recordResult(assumption, combineChecks(checks.filter(({ name }) => name === checkName)));
  return accessFailures.length === 0;
}

/** A warning fails the assumption: Tribunal has a fallback, but the service does not behave as expected. */
export function combineChecks(checks: DoctorCheck[]): AssumptionResult {
  const failures = checks.filter(({ status }) => status === "fail" || status === "warn");
  if (failures.length > 0) return createResult(false, describeChecks(failures));
  const skippedChecks = checks.filter(({ status }) => status === "skip");
  if (checks.length > 0 && skippedChecks.length === 0) return createResult(true, describeChecks(checks));
  return { status: "not_checked", message: describeChecks(skippedChecks) || "No model call succeeded." };
}

function describeChecks(checks: DoctorCheck[]): string {
  return checks.map(({ found }) => found).join(" ");
}
