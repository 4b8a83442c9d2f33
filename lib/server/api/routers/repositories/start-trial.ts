import * as z from "zod";
import { hasActiveTrial } from "#/db/queries/details/trial.ts";
import { lockRepository } from "#/db/queries/repositories.ts";
import { isNotFound } from "#/lib/adapters/github/api.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { MAX_RECENT_PULLS, type RecentPull } from "#/lib/adapters/github/repository-reader.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import { computePullRate } from "#/lib/engine/budget/forecast.ts";
import { createConflictError, createValidationError } from "#/lib/server/api/errors.ts";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import { refreshPolicy } from "#/lib/workflows/load-policy.ts";
import { queueTrial } from "#/lib/workflows/trials/trial.ts";
import { type RepositoryContext, withInstallation } from "./github.ts";
import { loadTrialResponse, trialResponseSchema } from "./trial-view.ts";

const MAX_PULLS = 5;
const MAX_SUGGESTED_PULLS = 3;
const MAX_CANDIDATE_PULLS = 10;

const candidateResponseSchema = z.object({
  number: ordinalSchema,
  title: z.string(),
  author: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  createdAt: timestampSchema,
  isSuggested: z.boolean(),
});

export const listTrialCandidates = createRepositoryProcedure("admin")
  .route({
    method: "GET",
    path: "/repositories/{repositoryId}/trial/candidates",
    summary: "List recent pull requests that are candidates for a trial",
  })
  .input(z.object({ repositoryId: idSchema }))
  .output(
    z.object({
      most: z.int().describe("The maximum number of pull requests in a trial"),
      items: z.array(candidateResponseSchema),
    }),
  )
  .handler(async ({ context }) => {
    const recentPulls = await withInstallation(context, (installation) =>
      installation.listRecentPulls(context.repository),
    );
    const suggestedNumbers = suggestPullNumbers(recentPulls);
    const candidates = recentPulls.filter(
      (recentPull, index) =>
        !recentPull.isDraft && (index < MAX_CANDIDATE_PULLS || suggestedNumbers.includes(recentPull.number)),
    );
    const candidateResponses = candidates.map((recentPull) => ({
      ...recentPull,
      createdAt: recentPull.createdAt.toISOString(),
      isSuggested: suggestedNumbers.includes(recentPull.number),
    }));
    return { most: MAX_PULLS, items: await maskStrings(candidateResponses) };
  });

export const startTrial = createRepositoryProcedure("admin")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/trial",
    successStatus: 202,
    summary: "Review a few pull requests without posting anything",
    description: "The reviews call the model and count against the spending limits.",
  })
  .input(
    z.strictObject({
      repositoryId: idSchema,
      numbers: z
        .array(ordinalSchema)
        .min(1)
        .max(MAX_PULLS)
        .optional()
        .describe("The pull request numbers. Defaults to the suggested pull requests"),
    }),
  )
  .output(trialResponseSchema)
  .handler(async ({ context, input }) => {
    const { db, services, viewer, repository } = context;
    const { recentPulls, snapshots } = await withInstallation(context, (installation) =>
      fetchTrialPulls(context, installation, input.numbers),
    );
    const [firstSnapshot] = snapshots;
    if (!firstSnapshot)
      throw createConflictError(
        `${repository.owner}/${repository.name} has no pull request for a trial yet.`,
      );
    const { policy } = await refreshPolicy(services, repository, firstSnapshot.repository.policySource);
    const pullRate = computePullRate(
      recentPulls.map(({ createdAt }) => createdAt),
      { isTruncated: recentPulls.length === MAX_RECENT_PULLS, now: services.now() },
    );
    await db.transaction(async (tx) => {
      // A concurrent request waits for this lock, and then finds the active trial.
      await lockRepository(tx, repository.id);
      if (await hasActiveTrial(tx, repository.id))
        throw createConflictError(
          `${repository.owner}/${repository.name} already has an active trial. Wait for it, or stop it.`,
        );
      await queueTrial(services, tx, {
        repository,
        snapshots,
        policy,
        pullRate,
        startedBy: viewer.login,
      });
    });
    return loadTrialResponse(db, repository.id);
  });

/** Selects non-draft `recentPulls`, preferring those that are not closed unmerged and not opened by a bot. */
function suggestPullNumbers(recentPulls: RecentPull[]): number[] {
  const nonDraftPulls = recentPulls.filter(({ isDraft }) => !isDraft);
  const typicalPulls = nonDraftPulls.filter(
    ({ state, author }) => state !== "closed" && !author.endsWith("[bot]"),
  );
  return (typicalPulls.length > 0 ? typicalPulls : nonDraftPulls)
    .slice(0, MAX_SUGGESTED_PULLS)
    .map(({ number }) => number);
}

async function fetchTrialPulls(
  { repository }: RepositoryContext,
  installation: InstallationClient,
  pullNumbers?: number[],
): Promise<{ recentPulls: RecentPull[]; snapshots: PullSnapshot[] }> {
  const recentPulls = await installation.listRecentPulls(repository);
  const snapshotRequests = [...new Set(pullNumbers ?? suggestPullNumbers(recentPulls))].map(
    async (number) => {
      const snapshot = await installation
        .readPull({ ...repository, number })
        .catch((error) => (isNotFound(error) ? null : Promise.reject(error)));
      // The stored name may now belong to another repository.
      if (snapshot?.repository.id === repository.id) return snapshot;
      throw createValidationError({
        field: "numbers",
        message: `there is no pull request #${number} in this repository`,
      });
    },
  );
  return { recentPulls, snapshots: await Promise.all(snapshotRequests) };
}
