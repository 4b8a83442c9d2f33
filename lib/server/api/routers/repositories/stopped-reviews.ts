import type * as z from "zod";
import type { Db } from "#/db/database.ts";
import { listStoppedPullIds } from "#/db/queries/lists/pull-status.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { isReviewStopped } from "#/lib/domain/pull/status-codes.ts";
import { statusResponseSchema } from "#/lib/server/api/routers/pulls/pull-status.ts";
import { loadPullSummaries } from "#/lib/server/api/routers/pulls/pull-summary.ts";
import { pullRefSchema } from "#/lib/server/api/routers/pulls/references.ts";

export const stoppedReviewResponseSchema = pullRefSchema.extend({ status: statusResponseSchema });

export type StoppedReview = z.infer<typeof stoppedReviewResponseSchema>;

const MAX_PULLS_PER_REPOSITORY = 10;

/** Returns the newest open pull requests in `scope` whose review a limit or an error has stopped, by repository id. */
export async function loadStoppedReviews(
  db: Db,
  scope: RepositoryScope,
): Promise<Map<number, StoppedReview[]>> {
  const pulls = await loadPullSummaries(db, await listStoppedPullIds(db, scope, MAX_PULLS_PER_REPOSITORY));
  return Map.groupBy(
    pulls.filter(({ status }) => isReviewStopped(status)),
    ({ repository }) => repository.id,
  );
}
