import type { SQLWrapper } from "drizzle-orm";
import { and, desc, eq, inArray, isNotNull, sum } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { stopActiveIterations } from "#/db/queries/iterations.ts";
import { estimatedCallCount } from "#/db/queries/model-calls.ts";
import { finding, iteration, modelCall, pull, trial } from "#/db/schema/index.ts";
import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";

type TrialReview = Pick<IterationRow, "status" | "reason" | "verdict" | "decision" | "outcome"> & {
  pull: PullRow;
  cost: number | null; // In micro-dollars. Null if the review made no model call.
  estimatedCallCount: number;
};

export async function findLatestTrial(
  db: Db,
  repositoryId: number,
): Promise<typeof trial.$inferSelect | undefined> {
  const [row] = await db
    .select()
    .from(trial)
    .where(eq(trial.repositoryId, repositoryId))
    .orderBy(desc(trial.id))
    .limit(1);
  return row;
}

export async function loadTrialReviews(
  db: Db,
  trialId: number,
): Promise<{ rows: TrialReview[]; openFindings: FindingRow[] }> {
  const { status, reason, verdict, decision, outcome } = iteration;
  const rows = await db
    .select({
      pull,
      status,
      reason,
      verdict,
      decision,
      outcome,
      cost: sum(modelCall.cost).mapWith(Number),
      estimatedCallCount,
    })
    .from(pull)
    .innerJoin(iteration, eq(iteration.pullId, pull.id))
    .leftJoin(modelCall, eq(modelCall.iterationId, iteration.id))
    .where(eq(pull.trialId, trialId))
    .groupBy(pull.id, iteration.id)
    .orderBy(desc(pull.trialOf));
  const pullIds = rows.map((row) => row.pull.id);
  const openFindings = await db
    .select()
    .from(finding)
    .where(and(inArray(finding.pullId, pullIds), eq(finding.status, "open")));
  return { rows, openFindings };
}

export async function hasActiveTrial(db: Db, repositoryId: number): Promise<boolean> {
  const isInTrial = inArray(iteration.pullId, selectTrialPullIds(db, repositoryId));
  return (await db.$count(iteration, and(isInTrial, inArray(iteration.status, ACTIVE_STATUSES)))) > 0;
}

export function stopTrials(db: Db, repositoryId: number, reason: string, now: Date): Promise<void> {
  return stopActiveIterations(db, selectTrialPullIds(db, repositoryId), reason, now);
}

function selectTrialPullIds(db: Db, repositoryId: number): SQLWrapper {
  return db
    .select({ id: pull.id })
    .from(pull)
    .where(and(eq(pull.repositoryId, repositoryId), isNotNull(pull.trialId)));
}
