import { formatErrorLine } from "#/lib/cli/instance.ts";

/**
 * `warn` means reduced functionality, and `skip` that an earlier failure prevents the check. `found` describes what the
 * check observed, and `advice` is a hint for fixing it. The keys are part of the public JSON output.
 */
export type CheckResult = { status: "ok" | "warn" | "fail" | "skip"; found: string; advice?: string };
export type DoctorCheck = CheckResult & { name: string };

export const createOkResult = (observation: string): CheckResult => ({ status: "ok", found: observation });
export const createSkipResult = (observation: string): CheckResult => ({
  status: "skip",
  found: observation,
});
export const createWarnResult = (observation: string, hint: string): CheckResult => ({
  status: "warn",
  found: observation,
  advice: hint,
});
export const createFailResult = (observation: string, hint: string): CheckResult => ({
  status: "fail",
  found: observation,
  advice: hint,
});

export function createFailureHandler(hint: string): (error: unknown) => CheckResult {
  return (error) => createFailResult(formatErrorLine(error), hint);
}

export function isVersionAtLeast(version: string, minVersion: string): boolean {
  return version.localeCompare(minVersion, "en", { numeric: true }) >= 0;
}
