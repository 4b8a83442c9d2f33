import type { Finding, GuidelineReference, RawFinding } from "#/lib/domain/findings/finding.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { compareSeverity, type FindingCategory, getHigherSeverity } from "#/lib/domain/findings/severity.ts";
import type { ReviewScope } from "#/lib/domain/report/report.ts";
import { createScopeMatcher } from "./scope.ts";

/** A rule's severity can raise a finding of these categories, but not lower it. */
const PROTECTED_CATEGORIES: FindingCategory[] = ["security_vulnerability", "data_loss_risk"];

/** The id by which a role cites `basis`, and by which findings are filtered and grouped. */
export function getBasisId(basis: GuidelineReference): string {
  if (basis.kind === "lesson") return formatLessonId(basis.id);
  return basis.kind === "rule" ? basis.id : basis.path;
}

/**
 * Resolves the `citedId` of a finding in the file `path`. It must identify a lesson, rule or guideline in `scope`
 * that applies to that file.
 */
export function findBasis(scope: ReviewScope, citedId: string, path: string): GuidelineReference | undefined {
  const { lessons = [], rules = [], guidelines, skills, files } = scope;
  const name = citedId
    .trim()
    .replace(/^(?:rule |\.\/)/i, "")
    .toLowerCase();
  const lesson = lessons.find(({ id }) => formatLessonId(id).toLowerCase() === name);
  if (lesson) return { kind: "lesson", id: lesson.id, text: lesson.text };

  const paths = [path, files.find((file) => file.path === path)?.oldPath ?? path];
  const citedRules = rules.filter(({ id }) => id.toLowerCase() === name);
  // Several layers can define the same id. The highest severity applies, so that a later layer cannot weaken an
  // earlier one's rule.
  const [rule] = citedRules
    .filter(({ scopes }) => scopes.some((ruleScope) => paths.some(createScopeMatcher(ruleScope))))
    .toSorted((a, b) => compareSeverity(a.severity ?? "P2", b.severity ?? "P2"));
  if (rule?.kind === "rule")
    return { kind: "rule", id: rule.id, ...(rule.severity && { severity: rule.severity }) };
  if (citedRules.length > 0) return rule && { kind: "guideline", path: rule.id };

  // Fall back to the file path, for a file with several rules or a brief that release 0.1 stored.
  const filePath = [...guidelines, ...skills].find((candidate) => candidate.toLowerCase() === name);
  return filePath === undefined ? undefined : { kind: "guideline", path: filePath };
}

/**
 * Applies the severity of the cited rule to `finding`. The severity is lowered only if every source cites a rule that
 * has one.
 */
export function applyRuleSeverity(finding: Finding): Finding {
  const toGradedRule = ({ basis }: RawFinding) =>
    basis?.kind === "rule" && basis.severity ? { ...basis, severity: basis.severity } : [];
  const rules = finding.sources
    .flatMap(toGradedRule)
    .toSorted((a, b) => compareSeverity(a.severity, b.severity));
  const [rule] = rules;
  if (!rule) return finding;
  const canLower =
    rules.length === finding.sources.length && !PROTECTED_CATEGORIES.includes(finding.category);
  const severity = canLower ? rule.severity : getHigherSeverity(rule.severity, finding.severity);
  if (severity === finding.severity) return finding;
  return {
    ...finding,
    basis: rule,
    severity,
    remarks: [...finding.remarks, `Rule ${rule.id} makes it ${severity}.`],
  };
}
