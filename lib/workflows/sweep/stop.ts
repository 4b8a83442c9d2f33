import { stopPulls } from "#/db/queries/stop-pulls.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Stops the active iteration of `pullId` with `reason`, when the pull request is no longer accessible or allowed. */
export function stopActiveIteration({ db, now }: Services, pullId: number, reason: string): Promise<void> {
  return stopPulls(db, { pullId }, reason, now());
}
