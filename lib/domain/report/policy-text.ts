import {
  formatBulletList,
  formatCodeBlock,
  joinBlocks,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import type { EffectivePolicy } from "#/lib/domain/policy/layers.ts";
import { describeLockViolation } from "#/lib/domain/policy/locks.ts";
import { repositoryKeys } from "#/lib/domain/policy/repository-keys.ts";
import { isRuleListKey } from "#/lib/domain/policy/rule-lists.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";

/** A pull request can be public, so spending limits and lists of trusted users are omitted. */
const PUBLIC_POLICY_KEYS = [
  "mode",
  "hold",
  "respond",
  "merge",
  "locked_keys",
  ...Object.keys(repositoryKeys),
] as PolicyKey[];

export function describePolicy({
  policy,
  sources,
  locks,
  lockViolations,
  policyProblems,
}: EffectivePolicy & { policyProblems: string[] }): string {
  // The instructions can come from the account's or the instance's policy, which a pull request's readers cannot open.
  const publicPolicy = {
    ...policy,
    rules: policy.rules.map(({ id }) => id),
    custom_reviewers: policy.custom_reviewers.map(({ name }) => name),
  };
  const lines = PUBLIC_POLICY_KEYS.map((key) => {
    const layers = (isRuleListKey(key) && policy.rule_layers?.[key]) || [sources[key]];
    const lockSuffix = locks[key] ? `, locked by ${locks[key]}` : "";
    return `${key}: ${JSON.stringify(publicPolicy[key])} # ${[...new Set(layers)].join(" + ")}${lockSuffix}`;
  });
  return joinBlocks([
    "The policy here, with the layer that each value comes from:",
    formatCodeBlock(lines.join("\n"), "yaml"),
    lockViolations.length > 0
      ? formatBulletList(lockViolations.map(describeLockViolation).map(sanitizeInlineMarkdown))
      : null,
    describePolicyProblems(policyProblems),
  ]);
}

export function describePolicyProblems(problems: string[]): string | null {
  if (problems.length === 0) return null;
  return `⚠️ The policy file on the default branch is invalid, so the last valid one applies.\n\n${formatBulletList(problems.map(sanitizeInlineMarkdown))}`;
}
