import type { PanelReviewer, Reviewer } from "#/lib/domain/findings/finding.ts";
import type { FindingCategory } from "#/lib/domain/findings/severity.ts";

const FIELD_BY_CATEGORY: Record<FindingCategory, Reviewer> = {
  performance_issue: "performance",
  performance_micro_optimization: "performance",
  memory_leak: "performance",
  crash_inducing_bug: "robustness",
  data_loss_risk: "robustness",
  wrong_behaviour: "robustness",
  logic_error: "robustness",
  missing_error_handling: "robustness",
  race_condition: "robustness",
  missing_tests_for_critical_path: "standards",
  code_style: "standards",
  naming_convention: "standards",
  missing_comments: "standards",
  code_duplication_minor: "standards",
  other: "standards",
  security_vulnerability: "contracts",
  breaking_change_unintentional: "contracts",
  spec_deviation: "spec",
};

/** The fields that one reviewer covers: its own, or several for the combined reviewer. */
export type ReviewerFields = [PanelReviewer, ...PanelReviewer[]];

/** The reviewer, always one of `fields`, that a finding is attributed to in severity rules, reports and Insights. */
export function getFieldForCategory(category: FindingCategory, fields: ReviewerFields): PanelReviewer {
  const field = FIELD_BY_CATEGORY[category];
  return fields.includes(field) ? field : getDefaultField(fields);
}

/** Returns `robustness`, the most general field, if it is in `fields`, otherwise the first field. */
export function getDefaultField(fields: ReviewerFields): PanelReviewer {
  return fields.includes("robustness") ? "robustness" : fields[0];
}

export function buildCombinedInstructions(fields: ReviewerFields): string {
  return (
    `You are the combined reviewer, for these fields: ${fields.join(", ")}. The author has pushed only a few lines ` +
    "since the last review, so you replace all those reviewers and no other reviewer reads the diff. " +
    "Check each field in turn, and report what you find in any of them as a finding, not as a handoff note."
  );
}
