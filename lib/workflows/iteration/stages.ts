import { publishPullChange } from "#/db/changes.ts";
import { stopRunningStages, upsertStage } from "#/db/queries/stages.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";
import type { Services } from "#/lib/workflows/services.ts";

/**
 * A resumed iteration repeats its `done` stages without changing their rows. A stage that a spending limit ended is
 * stored as `stopped`, so that a retry replays its responses.
 */
export async function recordStage(
  { db, now }: Services,
  run: IterationRow,
  event: StageEvent,
): Promise<void> {
  const { part, role, task } = event;
  const status = event.status === "failed" && event.isOverBudget ? "stopped" : event.status;
  const summaryLines = "lines" in event ? event.lines : event.status === "failed" ? [event.reason] : [];
  const endedAt = status === "running" ? null : now();
  await upsertStage(db, run, { part, role, task, status, lines: summaryLines, startedAt: now(), endedAt });
}

export async function stopStages({ db, now }: Services, { id, pullId }: IterationRow): Promise<void> {
  await stopRunningStages(db, id, now());
  await publishPullChange(db, pullId);
}
