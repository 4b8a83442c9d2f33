import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { buildScopeFilter } from "#/db/queries/lists/scope.ts";
import { finding, iteration, longText, modelCall, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";

export type ModelCallRow = typeof modelCall.$inferSelect;

export async function findIterationByNumber(
  db: Db,
  pullId: number,
  iterationNumber: number,
): Promise<IterationRow | undefined> {
  const [row] = await db
    .select()
    .from(iteration)
    .where(and(eq(iteration.pullId, pullId), eq(iteration.number, iterationNumber)));
  return row;
}

export async function findLatestIterationAtHead(
  db: Db,
  pullId: number,
  { head, baseRef }: Pick<IterationRow, "head" | "baseRef">,
): Promise<IterationRow | undefined> {
  const [row] = await db
    .select()
    .from(iteration)
    .where(and(eq(iteration.pullId, pullId), eq(iteration.head, head), eq(iteration.baseRef, baseRef)))
    .orderBy(desc(iteration.number))
    .limit(1);
  return row;
}

/** `raisedHead` is the head of the iteration that raised the finding. */
export function listFindingsWithRaisedHead(
  db: Db,
  pullId: number,
): Promise<{ finding: FindingRow; raisedHead: string }[]> {
  return db
    .select({ finding, raisedHead: iteration.head })
    .from(finding)
    .innerJoin(iteration, eq(iteration.id, finding.raisedIn))
    .where(eq(finding.pullId, pullId))
    .orderBy(finding.number);
}

/** Lists the finding titles of `pullIds`. An edited title takes precedence over the original. */
export function listFindingTitles(
  db: Db,
  pullIds: number[],
): Promise<{ pullId: number; number: number; title: string }[]> {
  const title = sql<string>`coalesce(${finding.textEdits} ->> 'title', ${finding.original} ->> 'title')`;
  return db
    .select({ pullId: finding.pullId, number: finding.number, title })
    .from(finding)
    .where(inArray(finding.pullId, pullIds));
}

export function listPullsWithRepositories(
  db: Db,
  scope: RepositoryScope,
  pullIds: number[],
): Promise<{ pull: PullRow; repository: RepositoryRow }[]> {
  return db
    .select({ pull, repository })
    .from(pull)
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(and(inArray(pull.id, pullIds), buildScopeFilter(scope, repository.id)));
}

export async function findLongText(
  db: Db,
  pullId: number,
  key: string,
): Promise<{ text: string } | undefined> {
  const [row] = await db
    .select()
    .from(longText)
    .where(and(eq(longText.pullId, pullId), eq(longText.key, key)));
  return row;
}

export function listStageModelCalls(
  db: Db,
  { iterationId, part, role, task }: Pick<ModelCallRow, "iterationId" | "part" | "role" | "task">,
): Promise<ModelCallRow[]> {
  return db
    .select()
    .from(modelCall)
    .where(
      and(
        eq(modelCall.iterationId, iterationId),
        eq(modelCall.part, part),
        eq(modelCall.role, role),
        eq(modelCall.task, task),
      ),
    )
    .orderBy(modelCall.id);
}
