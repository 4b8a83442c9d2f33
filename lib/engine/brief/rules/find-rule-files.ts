import { posix } from "node:path";
import { type Guidance, type GuidanceReason, markOmitted } from "#/lib/domain/rules/guidance.ts";
import {
  createRuleFileLocator,
  type RuleFileLocation,
  type RuleFilePolicy,
} from "#/lib/domain/rules/locate.ts";
import { isInDirectory } from "#/lib/domain/rules/scope.ts";
import type { RuleTree } from "./rule-tree.ts";

const MAX_RULE_FILES = 300;

/** Returns the rule files of the directories above `changedPaths`: nearest directory first, and skills last. */
export async function findRuleFiles(
  tree: RuleTree,
  changedPaths: string[],
  policy: RuleFilePolicy,
): Promise<{ locations: RuleFileLocation[]; omittedGuidance: Guidance[] }> {
  const locateRuleFile = createRuleFileLocator(policy);
  const directoryNames = new Set([
    ...policy.guideline_files.flatMap((glob) => posix.dirname(glob).split("/")),
    ...policy.skill_folders.flatMap((directory) => directory.split("/")),
  ]);
  const paths = await tree.listPaths((linkPath) =>
    linkPath.split("/").some((name) => directoryNames.has(name)),
  );
  const getDepth = ({ directory, format }: RuleFileLocation): number =>
    format === "skill" ? -1 : directory.split("/").filter(Boolean).length;
  const allLocations = paths
    .flatMap((path) => locateRuleFile(path) ?? [])
    .toSorted(
      (a, b) =>
        getDepth(b) - getDepth(a) ||
        a.path.split("/").length - b.path.split("/").length ||
        (a.path < b.path ? -1 : 1),
    );

  const greptileDirectories = new Set(
    allLocations
      .filter(({ path, isSelected }) => isSelected && path.includes(".greptile/"))
      .map(({ directory }) => directory),
  );
  const locations: RuleFileLocation[] = [];
  const getOmissionReason = ({ path, directory, isSelected }: RuleFileLocation): GuidanceReason | null => {
    if (!changedPaths.some((changedPath) => isInDirectory(changedPath, directory))) return "other_paths";
    if (!isSelected) return "not_selected";
    if (posix.basename(path) === "greptile.json" && greptileDirectories.has(directory)) return "superseded";
    return locations.length < MAX_RULE_FILES ? null : "too_many_files";
  };
  const omittedGuidance: Guidance[] = [];
  for (const location of allLocations) {
    const reason = getOmissionReason(location);
    if (reason)
      omittedGuidance.push(
        markOmitted({ kind: location.format === "skill" ? "skill" : "rule_file", id: location.path }, reason),
      );
    else locations.push(location);
  }
  return { locations, omittedGuidance };
}
