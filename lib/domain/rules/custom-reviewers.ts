import { CUSTOM_ROLE_PREFIX, type CustomRole, getCustomReviewerName } from "#/lib/domain/findings/finding.ts";
import { createPathMatcher } from "#/lib/domain/policy/globs.ts";
import type { CustomReviewer } from "#/lib/domain/policy/team-rules.ts";
import { type Guidance, markApplied, markOmitted } from "./guidance.ts";

export type SelectedCustomReviewer = { role: CustomRole; instructions: string };

/**
 * Returns the reviewers for `paths`. Entries with the same name are merged across layers, and their instructions are
 * concatenated.
 */
export function selectCustomReviewers(
  reviewers: CustomReviewer[],
  paths: string[],
): SelectedCustomReviewer[] {
  const matchingReviewers = reviewers.filter((reviewer) =>
    paths.some(createPathMatcher(reviewer.paths?.length ? reviewer.paths : ["**"])),
  );
  return [...Map.groupBy(matchingReviewers, toCustomRole)].map(([role, entries]) => ({
    role,
    instructions: entries
      .map(({ paths: globs, instructions }) => `For ${globs?.join(", ") || "every file"}:\n${instructions}`)
      .join("\n\n"),
  }));
}

export function listReviewerGuidance(
  reviewers: CustomReviewer[],
  selectedReviewers: SelectedCustomReviewer[],
): Guidance[] {
  return [...new Set(reviewers.map(toCustomRole))].map((role) => {
    const key = { kind: "reviewer", id: getCustomReviewerName(role) ?? role } as const;
    return selectedReviewers.some((reviewer) => reviewer.role === role)
      ? markApplied(key)
      : markOmitted(key, "other_paths");
  });
}

function toCustomRole({ name }: CustomReviewer): CustomRole {
  return `${CUSTOM_ROLE_PREFIX}${name.toLowerCase()}`;
}
