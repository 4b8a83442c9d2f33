import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";

export function isActive({ status }: IterationResponse): boolean {
  return status === "queued" || status === "running" || status === "waiting";
}

export function findActiveIteration({ iterations }: PullResponse): IterationResponse | undefined {
  return iterations.find(isActive);
}

/** Whether the latest review of `pull` is complete and has findings. */
export function hasFinishedFindings(pull: PullResponse): boolean {
  const isFinished = pull.verdict !== null && pull.verdict !== "INCOMPLETE" && !findActiveIteration(pull);
  return isFinished && pull.findings.length > 0;
}

export function canActOnPull(pull: PullResponse): pull is PullResponse & { head: string } {
  return pull.level !== "read" && pull.trialId === null && pull.state === "open" && pull.head !== null;
}
