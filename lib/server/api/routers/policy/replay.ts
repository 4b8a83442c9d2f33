import type { Db } from "#/db/database.ts";
import { listFindingTitles, listPullsWithRepositories } from "#/db/queries/details/pull.ts";
import { loadReviewHistories } from "#/db/queries/review-histories.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import {
  countDecisionChanges,
  createPolicyComparator,
  type ReviewDifference,
} from "#/lib/domain/policy/compare.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import {
  getPolicyScope,
  loadAccountLayers,
  loadRepositoryLayers,
  type PolicyScopeContext,
  requireValidPolicyValues,
} from "./layers.ts";
import type { ReplayResponse } from "./views.ts";

const MAX_REVIEWS = 10_000;
const MAX_LISTED_CHANGES = 50;

export async function replayPolicy(
  context: PolicyScopeContext,
  { values }: { values: Record<string, unknown> },
): Promise<ReplayResponse> {
  const { services, viewer, account } = context;
  const draftLayer = { [getPolicyScope(context).kind]: requireValidPolicyValues(values) };
  // The instance's owner may edit any account's policy, but can read only the repositories to which GitHub grants
  // access.
  const scope = getRepositoryScope(viewer, context.repository?.id);
  const [accountLayers, repositoryLayers] = await Promise.all([
    loadAccountLayers(services, account.id),
    loadRepositoryLayers(services, scope, account.id),
  ]);
  const comparatorsByRepositoryId = new Map(
    repositoryLayers.map(({ row, layers }) => {
      const savedLayers = { ...accountLayers, ...layers };
      return [
        row.id,
        createPolicyComparator(
          resolvePolicy(savedLayers).policy,
          resolvePolicy({ ...savedLayers, ...draftLayer }).policy,
        ),
      ];
    }),
  );

  const histories = await loadReviewHistories(
    services.db,
    [...comparatorsByRepositoryId.keys()],
    MAX_REVIEWS,
  );
  const differences = histories.flatMap(
    (history) => comparatorsByRepositoryId.get(history.repositoryId)?.(history) ?? [],
  );
  const changedDecisions = differences.filter(
    ({ before: oldDecision, after: newDecision }) => oldDecision !== newDecision,
  );
  const regradedFindingKeys = differences.flatMap(({ review, findings }) =>
    findings.map(({ number }) => `${review.pullId} ${number}`),
  );
  return {
    reviews: differences.length,
    changed: changedDecisions.length,
    regraded: new Set(regradedFindingKeys).size,
    shifts: countDecisionChanges(changedDecisions),
    changes: await loadDecisionChanges(
      services.db,
      scope,
      changedDecisions.toSorted((a, b) => b.review.id - a.review.id).slice(0, MAX_LISTED_CHANGES),
    ),
  };
}

async function loadDecisionChanges(
  db: Db,
  scope: RepositoryScope,
  differences: ReviewDifference[],
): Promise<ReplayResponse["changes"]> {
  const pullIds = differences.map(({ review }) => review.pullId);
  const [pullRows, findingTitleRows] = await Promise.all([
    listPullsWithRepositories(db, scope, pullIds),
    listFindingTitles(db, pullIds),
  ]);
  return differences.flatMap(
    ({ review: { pullId, number, endedAt }, findings, before: oldDecision, after: newDecision }) => {
      const pullRow = pullRows.find((candidateRow) => candidateRow.pull.id === pullId);
      if (!pullRow) return [];
      return {
        pullId,
        repository: `${pullRow.repository.owner}/${pullRow.repository.name}`,
        number: pullRow.pull.trialOf ?? pullRow.pull.number,
        isTrial: pullRow.pull.trialOf !== null,
        title: pullRow.pull.title ?? "",
        iteration: number,
        endedAt: new Date(endedAt).toISOString(),
        before: oldDecision,
        after: newDecision,
        findings: findings.map((finding) => ({
          ...finding,
          title:
            findingTitleRows.find((row) => row.pullId === pullId && row.number === finding.number)?.title ??
            "",
        })),
      };
    },
  );
}
