import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { describeMisnamedPolicyFile, describeProblems, parsePolicy } from "#/lib/domain/policy/parse.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";
import type { MaskedRepository } from "./masked-repository.ts";

/** Reports an invalid policy file on the change that introduces it, before it takes effect. */
export async function listPolicyNotices(
  { head, change }: MaskedRepository,
  lockedKeys: PolicyKey[] = [],
): Promise<string[]> {
  const misnamedFileNotice = describeMisnamedPolicyFile(await head.listFiles());
  if (misnamedFileNotice) return [misnamedFileNotice];
  const policyText = change.some(({ path }) => path === POLICY_FILE)
    ? await head.readFile(POLICY_FILE)
    : null;
  const parseResult = parsePolicy(policyText ?? "", "repository");
  if (parseResult.ok) {
    return lockedKeys
      .filter((key) => key in parseResult.values)
      .map((key) => `${key} is in the policy's locked_keys, so its value in ${POLICY_FILE} will be ignored.`);
  }
  return describeProblems(POLICY_FILE, parseResult.problems).map(
    (problem) => `This change leaves the policy invalid. ${problem}`,
  );
}
