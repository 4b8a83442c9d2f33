import * as z from "zod";
import { listAccounts } from "#/db/queries/accounts.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { requireServices } from "#/lib/server/api/context.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { loadAccountBudgets, loadRepositoryLayers } from "#/lib/server/api/routers/policy/layers.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { loadStoppedReviews } from "./stopped-reviews.ts";
import { repositoryResponseSchema, toRepositoryResponse } from "./view.ts";

const accountResponseSchema = z.object({
  id: idSchema,
  login: z.string(),
  isSuspended: z
    .boolean()
    .describe(
      "GitHub reports no permissions for a suspended installation, so its repositories are not listed",
    ),
  repositories: z.array(repositoryResponseSchema),
});

export const listRepositories = authenticatedProcedure
  .route({ method: "GET", path: "/repositories", summary: "List repositories by account, with their health" })
  .output(
    z.object({
      installUrl: z.string().describe("The URL for adding repositories"),
      accounts: z.array(accountResponseSchema),
    }),
  )
  .handler(async ({ context }) => {
    const [services, { db, viewer }] = [requireServices(context), context];
    const [{ installUrl }, accounts, repositoryLayers, stoppedReviewsByRepositoryId] = await Promise.all([
      services.github.getIdentity(),
      listAccounts(db),
      loadRepositoryLayers(services, getRepositoryScope(viewer)),
      loadStoppedReviews(db, getRepositoryScope(viewer)),
    ]);
    const visibleAccounts = accounts.filter(
      ({ id, suspended, installationId }) =>
        viewer.levelsByAccountId.has(id) ||
        (suspended && installationId !== null && (viewer.isOwner || viewer.id === id)),
    );
    const accountBudgets = await loadAccountBudgets(services, visibleAccounts);
    const accountResponses = accountBudgets.map(({ account: row, layers: accountLayers, monthBudget }) => {
      const repositories = repositoryLayers
        .filter((repositoryEntry) => repositoryEntry.row.accountId === row.id)
        .map((repositoryEntry) =>
          toRepositoryResponse(services, {
            repository: repositoryEntry.row,
            account: row,
            level: viewer.levelsByRepositoryId.get(repositoryEntry.row.id) ?? "read",
            policy: resolvePolicy({ ...accountLayers, ...repositoryEntry.layers }).policy,
            monthBudget,
            stoppedReviewsByRepositoryId,
          }),
        );
      return { ...row, isSuspended: row.suspended, repositories };
    });
    return { installUrl, accounts: accountResponses };
  });
