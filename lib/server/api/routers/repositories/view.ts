import * as z from "zod";
import { ACCESS_LEVELS, type AccessLevel } from "#/lib/domain/access/levels.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { POLICY_MODES } from "#/lib/domain/policy/operator-keys.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { Budget } from "#/lib/engine/budget/admission.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { loadMonthBudget } from "#/lib/workflows/iteration/ledger.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import type { Services } from "#/lib/workflows/services.ts";
import type { RepositoryContext } from "./github.ts";
import { HEALTH_ISSUE_KINDS, listHealthIssues } from "./health.ts";
import { loadStoppedReviews, type StoppedReview, stoppedReviewResponseSchema } from "./stopped-reviews.ts";

export const connectionOptionsSchema = z.object({
  mode: z.enum(POLICY_MODES),
  respond: z.boolean(),
  merge: z.boolean(),
});

export const repositoryResponseSchema = connectionOptionsSchema.extend({
  id: idSchema,
  owner: z.string(),
  name: z.string(),
  url: z.string(),
  accountId: idSchema,
  level: z.enum(ACCESS_LEVELS).describe("The viewer's access level"),
  status: z
    .enum(["new", "connected", "paused", "disconnected", "removed"])
    .describe(
      "`new` is active but not configured by an admin. `removed` is no longer in the GitHub installation.",
    ),
  lastEventAt: timestampSchema.nullable().describe("When a webhook or polling last reported a change"),
  month: z
    .object({ spentUsd: z.number(), limitUsd: z.number() })
    .describe("The whole account's spending and limit in the current month"),
  faults: z.array(
    // The repository's health issues.
    z.object({
      kind: z.enum(HEALTH_ISSUE_KINDS),
      isGrave: z.boolean(), // Whether the health issue is an error and not a warning.
      title: z.string(),
      details: z.array(z.string()),
      pulls: z
        .array(stoppedReviewResponseSchema)
        .optional()
        .describe("For `reviews_stopped`, up to 10 of the newest affected pull requests"),
    }),
  ),
});

export type RepositoryResponse = z.infer<typeof repositoryResponseSchema>;

type RepositoryResponseInput = {
  repository: RepositoryRow;
  account: AccountRow;
  level: AccessLevel;
  policy: Policy;
  monthBudget: Budget;
  stoppedReviewsByRepositoryId: Map<number, StoppedReview[]>;
};

export function toRepositoryResponse(
  { github }: Services,
  responseInput: RepositoryResponseInput,
): RepositoryResponse {
  const { repository, account, level, policy, monthBudget, stoppedReviewsByRepositoryId } = responseInput;
  const status = getRepositoryStatus(repository);
  return {
    ...repository,
    url: `${github.url}/${repository.owner}/${repository.name}`,
    level,
    status,
    mode: policy.mode,
    respond: policy.respond,
    merge: policy.merge,
    lastEventAt: repository.lastEventAt?.toISOString() ?? null,
    month: { spentUsd: monthBudget.spentMicroDollars / 1e6, limitUsd: monthBudget.limitMicroDollars / 1e6 },
    faults:
      status === "removed" || status === "disconnected"
        ? []
        : listHealthIssues(
            repository,
            account,
            monthBudget,
            policy,
            stoppedReviewsByRepositoryId.get(repository.id) ?? [],
          ),
  };
}

export async function loadRepositoryResponse(
  context: RepositoryContext & { level: AccessLevel; viewer: Viewer },
): Promise<RepositoryResponse> {
  const { services, repository, account } = context;
  const { policy } = await loadPolicy(services, repository);
  const monthBudget = await loadMonthBudget(services.db, { accountId: account.id, policy }, services.now());
  const stoppedReviewsByRepositoryId = await loadStoppedReviews(
    services.db,
    getRepositoryScope(context.viewer, repository.id),
  );
  return toRepositoryResponse(services, { ...context, policy, monthBudget, stoppedReviewsByRepositoryId });
}

function getRepositoryStatus({
  removedAt,
  disconnectedAt,
  pausedAt,
  configuredAt,
}: RepositoryRow): RepositoryResponse["status"] {
  if (removedAt) return "removed";
  if (disconnectedAt) return "disconnected";
  if (pausedAt) return "paused";
  return configuredAt ? "connected" : "new";
}
