import { and, eq, isNotNull, isNull } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { iteration, pull, trial } from "#/db/schema/index.ts";
import { updatePull } from "./pulls.ts";

/** Excludes trial rows, which must not appear in any list or count of pull requests. */
export const isNotTrial = isNull(pull.trialId);

export async function insertTrial(tx: Tx, trialRow: typeof trial.$inferInsert): Promise<number> {
  const [{ id }] = (await tx.insert(trial).values(trialRow).returning({ id: trial.id })) as [{ id: number }];
  return id;
}

export async function countTrialPulls(db: Db, repositoryId: number): Promise<number> {
  return db.$count(pull, and(eq(pull.repositoryId, repositoryId), isNotNull(pull.trialId)));
}

/** Copies `verdict` and `decision` from the only iteration of the trial pull request `pullId`. */
export async function copyTrialResult(db: Db, pullId: number): Promise<void> {
  const [iterationResult] = await db
    .select({ verdict: iteration.verdict, decision: iteration.decision })
    .from(iteration)
    .where(eq(iteration.pullId, pullId));
  if (iterationResult) await updatePull(db, pullId, iterationResult);
}
