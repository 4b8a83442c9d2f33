import type { Guidance } from "./guidance.ts";
import { createRuleFileLocator, type RuleFilePolicy } from "./locate.ts";

/**
 * Returns the `paths` that contain instructions for later reviews: rule files, skills, and the Markdown files that
 * `guidance` shows were imported. CONTRIBUTING.md is only listed in a brief, so it does not count.
 */
export function listChangedRuleFiles(
  paths: string[],
  policy: RuleFilePolicy,
  guidance: Guidance[] = [],
): string[] {
  const locateRuleFile = createRuleFileLocator(policy);
  const appliedFiles = new Set(
    guidance.flatMap(({ kind, status, id }) => (kind === "rule_file" && status === "applied" ? id : [])),
  );
  return paths.filter((path) => {
    const location = locateRuleFile(path);
    if (location?.isSelected && location.format !== "contributing") return true;
    return appliedFiles.has(path) && /\.mdc?$/i.test(path);
  });
}
