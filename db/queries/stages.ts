import { and, eq, ne, sql } from "drizzle-orm";
import { buildPullChangeMessage } from "#/db/changes.ts";
import type { Db } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { iteration, stage } from "#/db/schema/index.ts";
import { buildCurrentRunFilter, type IterationRun } from "./iterations.ts";

type StageColumns = Omit<typeof stage.$inferSelect, "iterationId">;
type PullRun = IterationRun & { pullId: number };

const upsertStageRow = defineQuery(
  (
    db,
    { part, role, task, status, lines, startedAt, endedAt, ...run }: Placeholders<StageColumns & PullRun>,
  ) => {
    // The values are in column order. The row lock prevents a concurrent claim from committing before the insert.
    const valuesQuery = sql`
      select ${iteration.id}, ${part}, ${role}, ${task}, ${status}, ${sql.param(lines, stage.lines)},
        ${sql.param(startedAt, stage.startedAt)}, ${sql.param(endedAt, stage.endedAt)}
      from ${iteration} where ${buildCurrentRunFilter(run)} for share`;
    return db
      .insert(stage)
      .select(valuesQuery)
      .onConflictDoUpdate({
        target: [stage.iterationId, stage.part, stage.role, stage.task],
        set: { status, lines, endedAt },
        setWhere: ne(stage.status, "done"),
      })
      .returning({ publishResult: buildPullChangeMessage(run.pullId, "progress") });
  },
);

/**
 * Upserts a stage of the run and publishes the change. Does nothing if the run was superseded or the stage is `done`.
 * An existing row retains its `startedAt`.
 */
export async function upsertStage(
  db: Db,
  { id, fencingToken, pullId }: PullRun,
  columns: StageColumns,
): Promise<void> {
  await upsertStageRow(db, { ...columns, id, fencingToken, pullId });
}

export async function stopRunningStages(db: Db, iterationId: number, endedAt: Date): Promise<void> {
  await db
    .update(stage)
    .set({ status: "stopped", endedAt })
    .where(and(eq(stage.iterationId, iterationId), eq(stage.status, "running")));
}
