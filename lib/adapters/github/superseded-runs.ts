import type { RawCheck, RawSuite } from "./pull-types.ts";

/** Conclusions of runs that ended without testing the code. */
export const UNFINISHED_CONCLUSIONS = ["ACTION_REQUIRED", "CANCELLED", "STALE"];

/**
 * Returns whether a rerun in `allRuns` replaces `run`. GitHub lists every run on a commit, including replaced ones. The
 * name alone does not identify a rerun: two workflows, two events of one workflow, or two jobs of a matrix can share
 * it.
 */
export function isRunSuperseded(run: RawCheck, allRuns: RawCheck[]): boolean {
  const { checkSuite: suite, conclusion } = run;
  if (!suite || !conclusion) return false;
  return allRuns.some(({ checkSuite: otherSuite, ...otherRun }) => {
    if (!otherSuite || otherRun.name !== run.name || !isLaterAttempt(otherRun, run)) return false;
    const isSameSuite = otherSuite.databaseId === suite.databaseId;
    return isSameSuite ? suite.conclusion === "SUCCESS" : isRerun(otherSuite, suite, conclusion);
  });
}

export function isSuiteSuperseded(suite: RawSuite, allSuites: RawSuite[]): boolean {
  return allSuites.some(
    (otherSuite) => isLaterAttempt(otherSuite, suite) && isRerun(otherSuite, suite, suite.conclusion),
  );
}

type CheckAttempt = Pick<RawCheck, "databaseId" | "conclusion">;

/**
 * Returns whether `databaseId` is later than that of `otherAttempt`. A skipped run does not count as an attempt, and
 * attempts without an id have no known order.
 */
function isLaterAttempt({ databaseId, conclusion }: CheckAttempt, otherAttempt: CheckAttempt): boolean {
  return (databaseId ?? 0) > (otherAttempt.databaseId ?? Infinity) && conclusion !== "SKIPPED";
}

/**
 * Returns whether `laterSuite` is a rerun of `earlierSuite`. Without the Actions permission the workflow is unknown,
 * and only an unfinished run can be superseded.
 */
function isRerun(laterSuite: RawSuite, earlierSuite: RawSuite, conclusion: string | null): boolean {
  if (laterSuite.app?.databaseId !== earlierSuite.app?.databaseId) return false;
  const [laterRun, earlierRun] = [laterSuite.workflowRun, earlierSuite.workflowRun];
  const isUnfinished = UNFINISHED_CONCLUSIONS.includes(conclusion ?? "");
  if (!laterRun?.workflow.databaseId || !earlierRun?.workflow.databaseId) return isUnfinished;
  // One concurrency group often spans a workflow's events, so that a push's run is cancelled for the pull request's.
  return (
    laterRun.workflow.databaseId === earlierRun.workflow.databaseId &&
    (isUnfinished || laterRun.event === earlierRun.event)
  );
}
