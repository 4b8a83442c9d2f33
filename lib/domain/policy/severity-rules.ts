import type { GradableFinding } from "#/lib/domain/findings/finding.ts";
import { getHigherSeverity, getLowerSeverity, type Severity } from "#/lib/domain/findings/severity.ts";
import { createPathMatcher } from "./globs.ts";
import type { PolicyLayerName } from "./layers.ts";
import { groupByLayer } from "./rule-lists.ts";
import type { SeverityRule } from "./schema.ts";

export type SeverityGrade = { severity: Severity; isIgnored: boolean; remarks: string[] };

export type FindingGrader = (finding: GradableFinding) => SeverityGrade;

type CompiledRule = { rule: SeverityRule; name: string; matchesFinding(finding: GradableFinding): boolean };

/**
 * Every matching rule of `rules` applies, in order, so a rule can make an exception to an earlier one of the same
 * layer. `layers` has the layer of each rule. A severity that a layer sets or raises is the minimum for all later
 * layers.
 */
export function createGrader(rules: SeverityRule[], layers?: PolicyLayerName[]): FindingGrader {
  const compiledRules = rules.map((rule, index) => ({
    rule,
    name: `Severity rule ${index + 1} of the policy`,
    matchesFinding: createRuleMatcher(rule),
  }));
  const ruleGroups = [...groupByLayer(compiledRules, layers).values()];
  return (finding) => {
    const grade: SeverityGrade = { severity: finding.severity, isIgnored: false, remarks: [] };
    let minSeverity: Severity | null = null;
    for (const layerRules of ruleGroups) {
      const matchingRules = layerRules.filter(({ matchesFinding }) => matchesFinding(finding));
      // A `cap` rule only lowers the severity, so it does not restore a finding that an earlier layer ignores.
      const firstIndex = grade.isIgnored ? matchingRules.findIndex(({ rule }) => !rule.cap) : 0;
      if (firstIndex < 0) continue;
      for (const compiledRule of matchingRules.slice(firstIndex)) applyRule(grade, compiledRule, minSeverity);
      const requiredSeverities = matchingRules.flatMap(({ rule }) => rule.set ?? rule.raise ?? []);
      if (grade.isIgnored || requiredSeverities.length === 0) continue;
      minSeverity = getHigherSeverity(
        minSeverity ?? "P2",
        getLowerSeverity(grade.severity, requiredSeverities.reduce(getHigherSeverity)),
      );
    }
    return grade;
  };
}

function applyRule(grade: SeverityGrade, { rule, name }: CompiledRule, minSeverity: Severity | null): void {
  const requestedSeverity = computeRuleSeverity(rule, grade.severity);
  const severity = getHigherSeverity(requestedSeverity, minSeverity ?? requestedSeverity);
  const isIgnored = rule.ignore === true && minSeverity === null;
  if (isIgnored) grade.remarks.push(`${name} ignores it.`);
  else if (rule.ignore || severity !== requestedSeverity)
    grade.remarks.push(`${name} cannot lower it below ${minSeverity}, which an earlier layer requires.`);
  else if (severity !== grade.severity || grade.isIgnored)
    grade.remarks.push(`${name} makes it ${severity}.`);
  grade.severity = severity;
  grade.isIgnored = isIgnored;
}

function createRuleMatcher({
  category,
  path,
  reviewer,
}: SeverityRule): (finding: GradableFinding) => boolean {
  const matchesPath = path && createPathMatcher(path);
  return (finding) =>
    (!category || category.includes(finding.category)) &&
    (!reviewer || finding.raisedBy.every((role) => reviewer.some((name) => name === role))) &&
    (!matchesPath || matchesPath(finding.path));
}

function computeRuleSeverity(rule: SeverityRule, severity: Severity): Severity {
  if (rule.raise) return getHigherSeverity(severity, rule.raise);
  if (rule.cap) return getLowerSeverity(severity, rule.cap);
  return rule.set ?? severity;
}
