import {
  APP_PERMISSIONS,
  findMissingPermissions,
  OPTIONAL_PERMISSIONS,
} from "#/lib/adapters/github/permissions.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { type Budget, formatDollars, listSpendingWarnings } from "#/lib/engine/budget/admission.ts";
import type { StoppedReview } from "./stopped-reviews.ts";

export const HEALTH_ISSUE_KINDS = [
  "permissions",
  "policy_invalid",
  "policy_misnamed",
  "spending",
  "reviews_stopped",
] as const;

export type HealthIssue = {
  kind: (typeof HEALTH_ISSUE_KINDS)[number];
  /** Whether the issue is an error and not a warning. The key is a public API field. */
  isGrave: boolean;
  title: string;
  details: string[];
  pulls?: StoppedReview[];
};

export function listHealthIssues(
  repository: RepositoryRow,
  account: AccountRow,
  monthBudget: Budget,
  policy: Policy,
  stoppedReviews: StoppedReview[],
): HealthIssue[] {
  const { policyProblems, misnamedPolicyPath } = repository;
  const missingPermissions = listMissingPermissions(account.permissions, policy);
  const issues: (HealthIssue | false)[] = [
    missingPermissions.length > 0 && {
      kind: "permissions",
      isGrave: true,
      title: "The App lacks permissions",
      details: [
        `It needs ${missingPermissions.join(", ")}. An owner of ${account.login} can grant that on GitHub.`,
      ],
    },
    policyProblems.length > 0 && {
      kind: "policy_invalid",
      isGrave: true,
      title: `${POLICY_FILE} is invalid`,
      details: [...policyProblems, "Until it is fixed the last valid one applies, and nothing is merged."],
    },
    stoppedReviews.length > 0 && {
      kind: "reviews_stopped",
      isGrave: false,
      title: stoppedReviews.length === 1 ? "A review has stopped" : "Reviews have stopped",
      details: [],
      pulls: stoppedReviews,
    },
    misnamedPolicyPath !== null && {
      kind: "policy_misnamed",
      isGrave: false,
      title: "A policy file is misnamed",
      details: [misnamedPolicyPath],
    },
    listSpendingWarnings([monthBudget]).length > 0 && {
      kind: "spending",
      isGrave: false,
      title:
        monthBudget.spentMicroDollars < monthBudget.limitMicroDollars
          ? "Spending is near the limit"
          : "The monthly limit is reached",
      details: [
        `${account.login} has spent ${formatDollars(monthBudget.spentMicroDollars)} of ${formatDollars(monthBudget.limitMicroDollars)} this month. At the limit, reviews wait until the instance's owner raises it or the month ends.`,
      ],
    },
  ];
  return issues.filter((issue) => issue !== false);
}

function listMissingPermissions(grantedPermissions: AccountRow["permissions"], policy: Policy): string[] {
  if (!grantedPermissions) return [];
  const missingDescriptions = findMissingPermissions(grantedPermissions)
    .filter((name) => !OPTIONAL_PERMISSIONS.includes(name))
    .map((name) => `${APP_PERMISSIONS[name]} access to ${name.replaceAll("_", " ")}`);
  const needsMembers = policy.request_teams.length > 0 && !grantedPermissions.members;
  return needsMembers
    ? [...missingDescriptions, "read access to members, for request_teams"]
    : missingDescriptions;
}
