import type { GitSnapshot } from "#/lib/adapters/git/snapshot.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { CustomReviewer } from "#/lib/domain/policy/team-rules.ts";
import type { ReviewScope } from "#/lib/domain/report/report.ts";
import { listReviewerGuidance, selectCustomReviewers } from "#/lib/domain/rules/custom-reviewers.ts";
import { selectRules, toRule } from "#/lib/domain/rules/select.ts";
import { loadFileRules } from "./load-file-rules.ts";
import { renderRules } from "./render-rules.ts";

export type LoadedRules = {
  /** The masked sections for the brief. */
  text: string;
  customReviewers: CustomReviewer[];
  scope: Required<Pick<ReviewScope, "guidelines" | "skills" | "rules" | "guidance">>;
};

/** Loads the rules of `policy` and of the files in `snapshot` that apply to `changedPaths`. */
export async function loadRules(
  snapshot: GitSnapshot,
  changedPaths: string[],
  policy: Policy,
): Promise<LoadedRules> {
  const { rules, omittedGuidance } = await loadFileRules(snapshot, changedPaths, policy);
  const { includedRules, listedRules, guidance } = selectRules(
    [...policy.rules.map(toRule), ...rules],
    changedPaths,
  );
  const customReviewers = await maskStrings(policy.custom_reviewers);
  const reviewers = selectCustomReviewers(customReviewers, changedPaths);
  // Texts are masked before they are truncated, because the scanner does not detect a partial secret.
  const text = renderRules({
    reviewers,
    includedRules: await Promise.all(
      includedRules.map(async (rule) => ({ ...rule, text: await maskSecrets(rule.text) })),
    ),
    listedRules: await Promise.all(
      listedRules.map(async (rule) => ({
        ...rule,
        description: rule.description && (await maskSecrets(rule.description)),
      })),
    ),
  });
  const listFiles = (isSkill: boolean): string[] => [
    ...new Set(
      includedRules
        .filter(({ kind, file }) => file && (kind === "skill") === isSkill)
        .map(({ id, kind }) => (kind === "rule" ? id.replace(/#.*/s, "") : id)),
    ),
  ];
  const maskedOmissions = await Promise.all(
    omittedGuidance.map((guidanceEntry) =>
      guidanceEntry.detail ? maskStrings(guidanceEntry) : guidanceEntry,
    ),
  );
  return {
    text,
    customReviewers,
    scope: {
      guidelines: listFiles(false),
      skills: listFiles(true),
      rules: [...includedRules, ...listedRules].map(({ kind, id, scopes, severity }) => ({
        kind,
        id,
        scopes,
        severity,
      })),
      guidance: [
        ...new Map(
          [...guidance, ...listReviewerGuidance(customReviewers, reviewers), ...maskedOmissions].map(
            (guidanceEntry) => [JSON.stringify(guidanceEntry), guidanceEntry],
          ),
        ).values(),
      ],
    },
  };
}
