import { readFileSync } from "node:fs";
import { describeProblems, parsePolicy } from "#/lib/domain/policy/parse.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { EnvironmentError } from "./variables.ts";

/**
 * Reads the operator's policy layer. Throws if the file at `filePath` is invalid, because ignoring it could raise
 * spending or approvals.
 */
export function readInstancePolicy(filePath: string | null): Partial<Policy> {
  if (!filePath) return {};
  let policyText: string;
  try {
    policyText = readFileSync(filePath, "utf8");
  } catch (error) {
    throw new EnvironmentError(`TRIBUNAL_POLICY_FILE cannot be read: ${(error as Error).message}`);
  }
  const parseResult = parsePolicy(policyText, "operator");
  if (!parseResult.ok)
    throw new EnvironmentError(describeProblems(filePath, parseResult.problems).join("; "));
  return parseResult.values;
}
