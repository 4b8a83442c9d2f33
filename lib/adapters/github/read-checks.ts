import type { CiResult } from "#/lib/domain/merge/inputs.ts";
import type { CheckRun, PullSnapshot, WorkflowResult } from "#/lib/domain/pull/snapshot.ts";
import { getNodes, requireField } from "./nullable-fields.ts";
import type { RawCheck, RawCommit, RawSuite } from "./pull-types.ts";
import { isRunSuperseded, isSuiteSuperseded, UNFINISHED_CONCLUSIONS } from "./superseded-runs.ts";

/** Any conclusion or state that is not listed is a failure. */
const STATES_BY_CONCLUSION: Record<string, CiResult["state"]> = {
  SUCCESS: "passed",
  NEUTRAL: "skipped",
  SKIPPED: "skipped",
  PENDING: "pending",
  EXPECTED: "pending",
  ...Object.fromEntries(UNFINISHED_CONCLUSIONS.map((conclusion) => [conclusion, "unfinished"])),
};
const MAX_DETAIL_CHARACTERS = 4_000;

/** Merges the check runs and statuses of `commit`, which are separate types on GitHub, into one list. */
export function readChecks(
  commit: RawCommit | undefined,
  appId: number | null,
): Pick<PullSnapshot, "checks" | "workflows" | "hasAllChecks" | "ownCheck"> {
  const contexts = commit?.statusCheckRollup?.contexts;
  const allChecks = getNodes(contexts);
  const appCheck = findAppCheck(commit);
  // The rollup includes the App's check run, so if that run exists, a missing rollup means that access was denied.
  const hasCompleteRollup = contexts
    ? allChecks.length === contexts.totalCount
    : commit !== undefined && appCheck === null;
  const suites = getNodes(commit?.allSuites);
  // Both fields are undefined if the query skipped them, and null if GitHub did not return them.
  const hasAllSuites =
    commit?.allSuites !== null &&
    commit?.checkSuites !== null &&
    suites.length === (commit?.allSuites?.totalCount ?? 0);
  const isAppCheck = ({ checkSuite }: RawCheck): boolean =>
    appId !== null && checkSuite?.app?.databaseId === appId;
  return {
    checks: allChecks
      .filter((check) => !isAppCheck(check) && !isRunSuperseded(check, allChecks))
      .map(toCheck),
    workflows: listWorkflows(suites, allChecks),
    hasAllChecks: hasCompleteRollup && hasAllSuites,
    ownCheck: appCheck,
  };
}

function toCheck({
  databaseId,
  checkSuite,
  name,
  context,
  conclusion,
  state,
  title,
  summary,
  description,
  annotations,
}: RawCheck): PullSnapshot["checks"][number] {
  const rawState = conclusion ?? state ?? "PENDING";
  const annotationLines = getNodes(annotations).map(
    ({ path, location, message }) => `${path}:${location.start.line}: ${message}`,
  );
  const failureAnnotations = getNodes(annotations).filter(
    ({ annotationLevel }) => !STATES_BY_CONCLUSION[rawState] && annotationLevel === "FAILURE",
  );
  return {
    name: name ?? context ?? "",
    state: STATES_BY_CONCLUSION[rawState] ?? "failed",
    // The id of an Actions job is the id of its check run.
    ...(checkSuite?.workflowRun && { jobId: databaseId ?? undefined }),
    details: [title, description, ...annotationLines, summary]
      .filter(Boolean)
      .join("\n")
      .slice(0, MAX_DETAIL_CHARACTERS),
    annotations: failureAnnotations.map(({ path, location, message }) => ({
      path,
      line: location.start.line,
      message: message.slice(0, MAX_DETAIL_CHARACTERS),
    })),
  };
}

/**
 * Lists the workflow results in `allSuites` that `runs` does not report. A job has no check run while it waits for
 * another job or for approval, and an invalid workflow has none at all. Other Apps' suites are ignored: GitHub creates
 * one per commit, and it stays queued if the App does not use it.
 */
function listWorkflows(allSuites: RawSuite[], runs: RawCheck[]): WorkflowResult[] {
  const suites = allSuites.filter(({ app }) => app?.slug === "github-actions");
  return suites.flatMap((suite): WorkflowResult[] => {
    const { databaseId, status, conclusion, workflowRun } = suite;
    const name = workflowRun?.workflow.name || "GitHub Actions";
    const hasRuns =
      databaseId !== null && runs.some(({ checkSuite }) => checkSuite?.databaseId === databaseId);
    const isAwaitingApproval = conclusion === "ACTION_REQUIRED";
    // Approval is per workflow, so a suite that awaits it is superseded only if its workflow is known.
    if (!hasRuns && (workflowRun || !isAwaitingApproval) && isSuiteSuperseded(suite, suites)) return [];
    if (status === "QUEUED" && !hasRuns)
      return [{ name, state: "pending", queuedAt: new Date(suite.updatedAt) }];
    if (status !== "COMPLETED" || isAwaitingApproval) return [{ name, state: "pending" }];
    const state = STATES_BY_CONCLUSION[conclusion ?? ""] ?? "failed";
    const isReportedByRuns = hasRuns && conclusion !== "STARTUP_FAILURE";
    return isReportedByRuns || state === "passed" || state === "skipped" ? [] : [{ name, state }];
  });
}

function findAppCheck(commit: RawCommit | undefined): CheckRun | null {
  const runs = getNodes(commit?.checkSuites).flatMap(({ checkRuns }) => getNodes(checkRuns));
  const [run] = runs.toSorted((a, b) => (b.databaseId ?? 0) - (a.databaseId ?? 0));
  if (!run) return null;
  return {
    id: requireField(run.databaseId, "the id of a check run"),
    conclusion: run.conclusion?.toLowerCase() ?? null,
    title: run.title ?? "",
    summary: run.summary ?? "",
  };
}
