import type { PolicyRule } from "#/lib/domain/policy/team-rules.ts";
import { type Guidance, markApplied, markOmitted } from "./guidance.ts";
import type { CitableRule, Rule } from "./rule.ts";
import { buildScope, createScopeMatcher } from "./scope.ts";

/** `maxCharacters` is the length to which the brief truncates `text`. */
export type SelectedRule = Rule & CitableRule & { maxCharacters: number };

/** The brief has the text of `includedRules`, and only the file and description of `listedRules`. */
export type RuleSelection = {
  includedRules: SelectedRule[];
  listedRules: SelectedRule[];
  guidance: Guidance[];
};

/** Policy rules and rule files each have their own `totalCharacters`, so rule files cannot evict policy rules. */
const RULE_LIMITS = {
  totalCharacters: 32_000,
  maxRuleCharacters: 16_000,
  minRuleCharacters: 1_500,
  listedRuleCount: 40,
};

export function toRule({ id, paths = [], instructions, severity }: PolicyRule): Rule {
  return {
    kind: "rule",
    id,
    file: null,
    text: instructions,
    scope: { ...buildScope(""), globs: paths },
    severity,
  };
}

/** Selects the rules for `changedPaths`. `rules` are in descending priority. */
export function selectRules(rules: Rule[], changedPaths: string[]): RuleSelection {
  const omittedGuidance: Guidance[] = [];
  const rulesByText = new Map<unknown, SelectedRule>();
  // Rules are deduplicated by text, and the rule with the lowest rank is retained.
  const getRank = ({ isOnDemand, isReference }: Rule): number => (isOnDemand ? 2 : Number(isReference ?? 0));
  for (const rule of rules.toSorted((a, b) => getRank(a) - getRank(b))) {
    const key = rule.file === null ? rule : rule.text.trim();
    if (key === "") continue;
    const firstRule = rulesByText.get(key);
    if (!changedPaths.some(createScopeMatcher(rule.scope)))
      omittedGuidance.push(markOmitted(rule, "other_paths"));
    else if (!firstRule)
      rulesByText.set(key, { ...rule, scopes: [rule.scope], maxCharacters: RULE_LIMITS.maxRuleCharacters });
    else if (firstRule.isOnDemand || !rule.isOnDemand) {
      firstRule.scopes.push(rule.scope);
      omittedGuidance.push(markOmitted(rule, "duplicate", { detail: firstRule.id }));
    }
  }

  const matchingRules = [...rulesByText.values()];
  const policyRules = selectRulesWithinTotal(
    matchingRules.filter(({ file }) => file === null),
    RULE_LIMITS.maxRuleCharacters,
  );
  const fileRules = selectRulesWithinTotal(
    matchingRules.filter((rule) => rule.file !== null && getRank(rule) === 0),
    RULE_LIMITS.minRuleCharacters,
  );
  const fairShareCharacters = computeFairShare(
    fileRules.map(({ text }) => Math.min(text.length, RULE_LIMITS.maxRuleCharacters)),
    RULE_LIMITS.totalCharacters,
  );
  for (const rule of fileRules)
    rule.maxCharacters = Math.min(fairShareCharacters, RULE_LIMITS.maxRuleCharacters);

  const usedCharacters = fileRules.reduce(
    (sum, { text, maxCharacters }) => sum + Math.min(text.length, maxCharacters),
    0,
  );
  const referenceRules = selectRulesWithinTotal(
    matchingRules.filter((rule) => getRank(rule) === 1),
    RULE_LIMITS.maxRuleCharacters,
    RULE_LIMITS.totalCharacters - usedCharacters,
  );

  const includedRules = [...policyRules, ...fileRules, ...referenceRules];
  const remainingRules = matchingRules.filter((rule) => !includedRules.includes(rule));
  const listedRules = remainingRules
    .filter(({ file }) => file !== null)
    .slice(0, RULE_LIMITS.listedRuleCount);
  const usedIds = new Set(matchingRules.map(({ id }) => id));
  return {
    includedRules,
    listedRules,
    guidance: [
      ...includedRules.map((rule) =>
        markApplied(rule, rule.text.length > rule.maxCharacters ? "truncated" : null),
      ),
      ...remainingRules.map((rule) =>
        markOmitted(rule, getRank(rule) > 0 && listedRules.includes(rule) ? "on_demand" : "over_budget"),
      ),
      ...omittedGuidance.filter(({ id }) => !usedIds.has(id)),
    ],
  };
}

/** Selects the rules that fit `totalCharacters` if each is truncated to `maxCharacters`. */
function selectRulesWithinTotal(
  rules: SelectedRule[],
  maxCharacters: number,
  totalCharacters = RULE_LIMITS.totalCharacters,
): SelectedRule[] {
  let remainingCharacters = totalCharacters;
  return rules.filter(({ text }) => {
    const length = Math.min(text.length, maxCharacters);
    if (length > remainingCharacters) return false;
    remainingCharacters -= length;
    return true;
  });
}

/** Returns the maximum length to which `lengths` must be truncated to fit `totalCharacters` (max-min fair share). */
function computeFairShare(lengths: number[], totalCharacters: number): number {
  let remainingCharacters = totalCharacters;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const shareCharacters = Math.floor(remainingCharacters / (lengths.length - index));
    if (length > shareCharacters) return shareCharacters;
    remainingCharacters -= length;
  }
  return totalCharacters;
}
