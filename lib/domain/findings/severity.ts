/** The severity levels, from highest to lowest. */
export const SEVERITIES = ["P0", "P1", "P2"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const DEFAULT_SEVERITY_BY_CATEGORY = {
  security_vulnerability: "P0",
  data_loss_risk: "P0",
  crash_inducing_bug: "P0",
  breaking_change_unintentional: "P0",
  wrong_behaviour: "P0",
  spec_deviation: "P0",
  logic_error: "P1",
  missing_error_handling: "P1",
  performance_issue: "P1",
  missing_tests_for_critical_path: "P1",
  race_condition: "P1",
  memory_leak: "P1",
  code_style: "P2",
  naming_convention: "P2",
  missing_comments: "P2",
  code_duplication_minor: "P2",
  performance_micro_optimization: "P2",
  other: "P2",
} as const satisfies Record<string, Severity>;

export type FindingCategory = keyof typeof DEFAULT_SEVERITY_BY_CATEGORY;
export const FINDING_CATEGORIES = Object.keys(DEFAULT_SEVERITY_BY_CATEGORY) as [
  FindingCategory,
  ...FindingCategory[],
];

export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

export function getHigherSeverity(a: Severity, b: Severity): Severity {
  return compareSeverity(a, b) <= 0 ? a : b;
}

export function getLowerSeverity(a: Severity, b: Severity): Severity {
  return compareSeverity(a, b) <= 0 ? b : a;
}

export function sortBySeverity<T extends { severity: Severity; number: number }>(findings: T[]): T[] {
  return findings.toSorted((a, b) => compareSeverity(a.severity, b.severity) || a.number - b.number);
}

export function countBySeverity(findings: { severity: Severity }[]): Record<Severity, number> {
  const countsBySeverity = { P0: 0, P1: 0, P2: 0 };
  for (const { severity } of findings) countsBySeverity[severity] += 1;
  return countsBySeverity;
}
