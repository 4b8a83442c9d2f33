import { and, desc, eq, inArray } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { iteration, pullAction } from "#/db/schema/index.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import { isFinishedReview } from "./iterations.ts";

export type OverriddenReview = Pick<IterationRow, "pullId" | "head" | "baseKey"> & { overrides: ActionRow[] };

/** Lists the latest finished review of each of `pullIds` that has overrides, with those overrides, oldest first. */
export async function listOverriddenReviews(db: Db, pullIds: number[]): Promise<OverriddenReview[]> {
  const overrides = await db
    .select()
    .from(pullAction)
    .where(and(inArray(pullAction.pullId, pullIds), eq(pullAction.kind, "override")))
    .orderBy(pullAction.id);
  if (overrides.length === 0) return [];
  const overridesByPullId = Map.groupBy(overrides, ({ pullId }) => pullId);
  const reviews = await db
    .selectDistinctOn([iteration.pullId], {
      pullId: iteration.pullId,
      head: iteration.head,
      baseKey: iteration.baseKey,
    })
    .from(iteration)
    .where(and(inArray(iteration.pullId, [...overridesByPullId.keys()]), isFinishedReview))
    .orderBy(iteration.pullId, desc(iteration.number));
  return reviews.map((review) => ({ ...review, overrides: overridesByPullId.get(review.pullId) ?? [] }));
}
