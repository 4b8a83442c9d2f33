import type { ReviewerRole } from "#/lib/domain/findings/finding.ts";
import type { ReviewScope, StageFailure } from "#/lib/domain/report/report.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { type AgentFailure, toAgentFailure } from "./failure.ts";
import type { Agent, AgentTask } from "./run-agent.ts";
import { runRole } from "./run-role.ts";

export type AgentRole = ReviewerRole | "critic" | "judge" | "recheck" | "assessor" | "fixer";

/** One role's work on one part. `task` identifies the batch for the critic, the judge and the recheck. */
export type Stage = { part: number; role: AgentRole; task: string };

export type StageEvent = Stage &
  (
    | { status: "running" }
    | { status: "done" | "skipped"; lines: string[] }
    | ({ status: "failed" } & AgentFailure)
  );

/** The context shared by all stages of one part. */
export type StageContext = {
  part: number;
  agent: Agent;
  maskedRepository: MaskedRepository;
  reportEvent(event: StageEvent): Promise<void>;
};

/** The context of a reviewer, the critic or the judge. */
export type ReviewStageContext = StageContext & {
  /** The lessons and guidelines in the prompt. */
  scope: ReviewScope;
  /** The part's diff and related code, as in the prompt. Null if the brief has no parts. */
  diff: string | null;
};

export type StageDefinition<Output, Result> = Omit<AgentTask<Output>, "id"> & {
  role: AgentRole;
  task?: string;
  parseOutput(output: Output): Promise<Result>;
  /** Formats `result` for progress output, one line per item. */
  describeResult(result: Result): string[];
};

/** Returns null if the model gave no usable response. The failure is reported and makes the review incomplete. */
export async function runStage<Output, Result>(
  stageContext: StageContext,
  definition: StageDefinition<Output, Result>,
): Promise<Result | null> {
  const stage: Stage = { part: stageContext.part, role: definition.role, task: definition.task ?? "" };
  stageContext.agent.signal.throwIfAborted();
  await stageContext.reportEvent({ ...stage, status: "running" });
  try {
    const { value, notices } = await runRole(stageContext.agent, { ...definition, id: stage });
    const result = await definition.parseOutput(value);
    await stageContext.reportEvent({
      ...stage,
      status: "done",
      lines: [...notices, ...definition.describeResult(result)],
    });
    return result;
  } catch (error) {
    await stageContext.reportEvent({ ...stage, status: "failed", ...toAgentFailure(error) });
    return null;
  }
}

export function toStageFailure({
  part,
  role,
  reason,
  retryAt,
  passing,
  isOverBudget,
}: Stage & AgentFailure): StageFailure {
  return { part, role, reason, retryAt, passing, ...(isOverBudget && { isOverBudget }) };
}

/** Splits `items` into batches of similar size, at most `maxBatchSize`, to run concurrently. */
export function splitIntoBatches<Item>(items: Item[], maxBatchSize: number): Item[][] {
  const batchCount = Math.ceil(items.length / maxBatchSize);
  const getBatchStart = (index: number): number => Math.ceil((index * items.length) / batchCount);
  return Array.from({ length: batchCount }, (_, index) =>
    items.slice(getBatchStart(index), getBatchStart(index + 1)),
  );
}
