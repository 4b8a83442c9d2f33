import { getCustomReviewerName } from "#/lib/domain/findings/finding.ts";
import type { SelectedCustomReviewer } from "#/lib/domain/rules/custom-reviewers.ts";
import { describeScope } from "#/lib/domain/rules/scope.ts";
import type { RuleSelection, SelectedRule } from "#/lib/domain/rules/select.ts";
import { renderSections, truncateText } from "#/lib/engine/brief/data-block.ts";

const MAX_DESCRIPTION_CHARACTERS = 160;

export function renderRules({
  includedRules,
  listedRules,
  reviewers,
}: Pick<RuleSelection, "includedRules" | "listedRules"> & { reviewers: SelectedCustomReviewer[] }): string {
  return renderSections([
    [
      "The project's rules and guidelines, each only for the files that it names",
      includedRules.map(renderIncludedRule).join("\n\n"),
    ],
    [
      'More of the maintainers\' guidelines: if one bears on the change, open it with read_file on side "rules"',
      [...new Set(listedRules.map(renderListedRule))].join("\n"),
    ],
    // The critic and the judge need a custom reviewer's instructions to assess its findings.
    [
      "The fields of custom reviewers, which other reviewers leave to them",
      reviewers
        .map(({ role, instructions }) => `## ${getCustomReviewerName(role)}\n\n${instructions}`)
        .join("\n\n"),
    ],
  ]);
}

function renderIncludedRule({ id, file, text, scopes, severity, maxCharacters }: SelectedRule): string {
  const paths = [...new Set(scopes.map(describeScope))].join("; ");
  const truncationHint = text.length > maxCharacters ? `\n[The rest is in ${file} on side "rules".]` : "";
  return `Rule ${id} (for ${paths}${severity ? `; a violation is ${severity}` : ""}):\n\n${truncateText(text, maxCharacters)}${truncationHint}`;
}

function renderListedRule({ file, description }: SelectedRule): string {
  return `- ${file}${description ? `: ${description.slice(0, MAX_DESCRIPTION_CHARACTERS).toWellFormed()}` : ""}`;
}
