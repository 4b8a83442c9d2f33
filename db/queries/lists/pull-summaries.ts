import { and, eq, inArray } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import type { OverriddenReview } from "#/db/queries/overrides.ts";
import { listOverriddenReviews } from "#/db/queries/overrides.ts";
import { effect, finding, iteration, pull, repository } from "#/db/schema/index.ts";
import { UNFIXED_STATUSES } from "#/lib/domain/findings/finding.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import { isHeld } from "./inbox.ts";
import { type FinishedReview, listFinishedReviews, STATUS_FLAGS } from "./pull-status.ts";
import { pullKeyset } from "./pulls.ts";
import type { RepositoryRef } from "./references.ts";
import { REPOSITORY_REF } from "./references.ts";

export type PullStatusRows = {
  pulls: (Pick<
    PullRow,
    | "id"
    | "number"
    | "title"
    | "author"
    | "state"
    | "isDraft"
    | "updatedAt"
    | "verdict"
    | "decision"
    | "check"
    | "head"
    | "trialId"
  > &
    Record<keyof typeof STATUS_FLAGS, boolean> & {
      attention: string[]; // The reasons why the pull request needs attention. The key is the API's field.
      repository: RepositoryRef;
      repositoryPausedAt: Date | null;
      cursor: string;
    })[];
  activeIterations: Pick<IterationRow, "pullId" | "kind" | "status" | "reason">[];
  heldEffects: EffectRow[];
  overriddenReviews: OverriddenReview[];
  /** Loaded only for the pull requests whose verdict is INCOMPLETE. */
  finishedReviews: FinishedReview[];
};

/** `ids` must come from a query that takes a `RepositoryScope`. */
export async function loadPullStatusRows(db: Db, ids: number[]): Promise<PullStatusRows> {
  const { number, title, author, state, isDraft, updatedAt, verdict, decision, attentionReasons } = pull;
  const [pulls, activeIterations, heldEffects, overriddenReviews] = await Promise.all([
    db
      .select({
        id: pull.id,
        number,
        title,
        author,
        state,
        isDraft,
        updatedAt,
        verdict,
        decision,
        attention: attentionReasons,
        check: pull.check,
        head: pull.head,
        trialId: pull.trialId,
        ...STATUS_FLAGS,
        repositoryPausedAt: repository.pausedAt,
        repository: REPOSITORY_REF,
        cursor: pullKeyset.cursor,
      })
      .from(pull)
      .innerJoin(repository, eq(repository.id, pull.repositoryId))
      .where(inArray(pull.id, ids))
      .orderBy(...pullKeyset.order),
    db
      .select({
        pullId: iteration.pullId,
        kind: iteration.kind,
        status: iteration.status,
        reason: iteration.reason,
      })
      .from(iteration)
      .where(and(inArray(iteration.pullId, ids), inArray(iteration.status, ACTIVE_STATUSES))),
    db
      .select()
      .from(effect)
      .where(and(inArray(effect.pullId, ids), isHeld))
      .orderBy(effect.id),
    listOverriddenReviews(db, ids),
  ]);
  const incompletePullIds = pulls.filter(({ verdict }) => verdict === "INCOMPLETE").map(({ id }) => id);
  const finishedReviews = await listFinishedReviews(db, incompletePullIds);
  return { pulls, activeIterations, heldEffects, overriddenReviews, finishedReviews };
}

export function listUnfixedFindings(
  db: Db,
  pullIds: number[],
): Promise<Pick<FindingRow, "pullId" | "severity">[]> {
  return db
    .select({ pullId: finding.pullId, severity: finding.severity })
    .from(finding)
    .where(and(inArray(finding.pullId, pullIds), inArray(finding.status, UNFIXED_STATUSES)));
}
