import * as z from "zod";
import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { loadDailyMetrics, loadRepositoryTotals } from "#/db/queries/daily-metrics.ts";
import { listRepositoriesInScope } from "#/db/queries/lists/repositories.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { addDays, toUtcDay } from "#/lib/domain/insights/days.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import { requireServices } from "#/lib/server/api/context.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { loadAccountBudgets } from "#/lib/server/api/routers/policy/layers.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { insightsResponseSchema, toInsightsResponse } from "./view.ts";

const budgetResponseSchema = z.object({
  accountId: idSchema,
  login: z.string(),
  dollars: z.number(),
  limit: z.number(), // The monthly spending limit, in dollars.
});

export const getInsights = authenticatedProcedure
  .route({
    method: "GET",
    path: "/insights",
    summary: "Read review counts, durations, costs and finding outcomes",
  })
  .input(
    z.object({
      days: z.int().min(1).max(366).default(30).describe("The number of days, including today"),
      repositoryId: idSchema.optional(),
    }),
  )
  .output(
    insightsResponseSchema.extend({
      budgets: z
        .array(budgetResponseSchema)
        .describe("Each account's total spending and limit in the current calendar month"),
      repositories: z
        .array(z.object({ id: idSchema, name: z.string() }))
        .describe("All repositories that you can read"),
    }),
  )
  .handler(async ({ input, context }) => {
    const services = requireServices(context);
    const { db, now } = services;
    const [visibleRepositories] = await Promise.all([
      listRepositoriesInScope(db, getRepositoryScope(context.viewer)),
      aggregateDailyMetrics(db),
    ]);
    const selectedRepositories = visibleRepositories.filter(({ id }) => id === (input.repositoryId ?? id));
    const today = toUtcDay(now());
    const firstDay = addDays(today, 1 - input.days);
    const days = Array.from({ length: input.days }, (_, index) => addDays(firstDay, index));
    const repositoryIds = selectedRepositories.map(({ id }) => id);
    const [totalsByRepositoryId, previousTotalsByRepositoryId, metricsByDay, budgets] = await Promise.all([
      loadRepositoryTotals(db, repositoryIds, firstDay),
      loadRepositoryTotals(db, repositoryIds, addDays(firstDay, -input.days), firstDay),
      loadDailyMetrics(db, repositoryIds, firstDay),
      loadBudgets(services, selectedRepositories),
    ]);
    const toNamedRepository = ({ id, owner, name }: RepositoryRow): { id: number; name: string } => ({
      id,
      name: `${owner}/${name}`,
    });
    return {
      ...toInsightsResponse(
        { totalsByRepositoryId, previousTotalsByRepositoryId, metricsByDay },
        days,
        selectedRepositories.map(toNamedRepository),
      ),
      budgets,
      repositories: visibleRepositories.map(toNamedRepository),
    };
  });

/**
 * Returns the monthly budget of each account that owns one of `repositories`. Spending is read from the ledger, because
 * a repository transfer moves daily metrics to the new account but does not move spending.
 */
async function loadBudgets(
  services: Services,
  repositories: RepositoryRow[],
): Promise<z.infer<typeof budgetResponseSchema>[]> {
  const accountsById = new Map(repositories.map(({ accountId: id, owner: login }) => [id, { id, login }]));
  return (await loadAccountBudgets(services, [...accountsById.values()])).map(({ account, monthBudget }) => ({
    accountId: account.id,
    login: account.login,
    dollars: monthBudget.spentMicroDollars / 1e6,
    limit: monthBudget.limitMicroDollars / 1e6,
  }));
}
