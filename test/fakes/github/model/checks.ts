import type { Annotation, CheckRun, CheckSuite, CommitStatus, Repository } from "./entities.ts";
import { createValidationError, HttpError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";

/** The REST request body for creating or updating a check run. */
export interface CheckRunChange {
  name?: string;
  status?: string;
  conclusion?: string;
  external_id?: string;
  details_url?: string;
  started_at?: string;
  completed_at?: string;
  output?: { title?: string; summary: string; text?: string | null; annotations?: Annotation[] };
  actions?: CheckRun["actions"];
}

export function createCheckRun(
  githubState: GitHubState,
  { repository, app, sha }: Pick<CheckSuite, "repository" | "app" | "sha">,
  change: CheckRunChange & { name: string },
): CheckRun {
  const isKnownCommit = repository.pulls.some((pull) => pull.head === sha) || repository.git.hasCommit(sha);
  if (!isKnownCommit) throw new HttpError(422, `No commit found for SHA: ${sha}`);
  validateCheckRunChange(change);

  const suite = ensureCheckSuite(githubState, { repository, app, sha });
  const run = githubState.registerEntity<CheckRun>({
    kind: "CheckRun",
    id: githubState.generateId(),
    suite,
    name: change.name,
    status: "queued",
    conclusion: null,
    externalId: "",
    detailsUrl: null,
    output: { title: null, summary: null, text: null, annotations: [] },
    actions: [],
    startedAt: githubState.formatTimestamp(),
    completedAt: null,
  });
  suite.runs.push(run);
  applyCheckRunChange(githubState, run, change);
  githubState.onEvent({ name: "check_run", action: "created", run, sender: app.bot });
  if (change.conclusion) emitRunCompleted(githubState, run);
  return run;
}

/** Starts a workflow run on the commit `sha`. Later CI check runs are added to its suite. */
export function startWorkflowRun(
  githubState: GitHubState,
  repository: Repository,
  sha: string,
  { name = "CI", event = "pull_request", hasStartupFailure = false, isQueued = false },
): void {
  const suite: CheckSuite = {
    kind: "CheckSuite",
    id: githubState.generateId(),
    repository,
    app: githubState.ciApp,
    sha,
    runs: [],
    workflowRun: { name, event },
    hasStartupFailure,
    isQueued,
    updatedAtMs: githubState.getTimeMs(),
  };
  repository.checkSuites.push(suite);
  if (hasStartupFailure) emitSuiteCompleted(githubState, suite);
}

/**
 * Sets `hasPendingJobs` on the CI suite of the commit `sha`. A suite is in progress until its last job ends, even if no
 * job has a check run yet.
 */
export function setPendingJobs(
  githubState: GitHubState,
  repository: Repository,
  sha: string,
  hasPendingJobs: boolean,
): void {
  const suite = ensureCheckSuite(githubState, { repository, app: githubState.ciApp, sha });
  suite.hasPendingJobs = hasPendingJobs;
  emitSuiteCompleted(githubState, suite);
}

export function updateCheckRun(githubState: GitHubState, run: CheckRun, change: CheckRunChange): void {
  validateCheckRunChange(change);
  if (run.status === "completed" && change.status && !change.conclusion) {
    throw createValidationError("CheckRun", "status", `A completed check run cannot become ${change.status}`);
  }
  applyCheckRunChange(githubState, run, change);
  if (change.conclusion) emitRunCompleted(githubState, run);
}

export function reportStatus(
  githubState: GitHubState,
  repository: Repository,
  fields: Pick<CommitStatus, "sha" | "context" | "state" | "description">,
): void {
  const status: CommitStatus = {
    kind: "StatusContext",
    id: githubState.generateId(),
    createdAt: githubState.formatTimestamp(),
    ...fields,
  };
  repository.statuses.push(status);
  githubState.onEvent({
    name: "status",
    action: undefined,
    repository,
    status,
    sender: githubState.ciApp.bot,
  });
}

export function listCheckSuites(repository: Repository, sha: string): CheckSuite[] {
  return repository.checkSuites.filter((suite) => suite.sha === sha);
}

export function listLatestRuns(suite: CheckSuite): CheckRun[] {
  return [...new Map(suite.runs.map((run) => [run.name, run])).values()];
}

export function listLatestStatuses(repository: Repository, sha: string): CommitStatus[] {
  const statuses = repository.statuses.filter((status) => status.sha === sha);
  return [...new Map(statuses.map((status) => [status.context, status])).values()];
}

export function isCheckRunFailed({ conclusion }: CheckRun): boolean {
  return conclusion !== null && !["success", "neutral", "skipped"].includes(conclusion);
}

export function computeSuiteOutcome(suite: CheckSuite): Pick<CheckRun, "status" | "conclusion"> {
  const runs = listLatestRuns(suite);
  if (suite.hasStartupFailure) return { status: "completed", conclusion: "failure" };
  if (suite.isQueued && runs.length === 0) return { status: "queued", conclusion: null };
  if (suite.hasPendingJobs || runs.some((run) => run.status !== "completed"))
    return { status: "in_progress", conclusion: null };
  return { status: "completed", conclusion: runs.some(isCheckRunFailed) ? "failure" : "success" };
}

/** Combines all check runs and statuses of the commit `sha`. Returns null if there are none. */
export function computeRollupState(
  repository: Repository,
  sha: string,
): "SUCCESS" | "PENDING" | "FAILURE" | null {
  const runs = listCheckSuites(repository, sha).flatMap(listLatestRuns);
  const states = listLatestStatuses(repository, sha).map(({ state }) => state);
  if (runs.length + states.length === 0) return null;
  if (runs.some(isCheckRunFailed) || states.includes("failure") || states.includes("error")) return "FAILURE";
  return runs.some((run) => !run.conclusion) || states.includes("pending") ? "PENDING" : "SUCCESS";
}

function ensureCheckSuite(
  githubState: GitHubState,
  { repository, app, sha }: Pick<CheckSuite, "repository" | "app" | "sha">,
): CheckSuite {
  const existingSuite = listCheckSuites(repository, sha).findLast((candidate) => candidate.app === app);
  if (existingSuite) return existingSuite;
  const suite: CheckSuite = {
    kind: "CheckSuite",
    id: githubState.generateId(),
    repository,
    app,
    sha,
    runs: [],
    updatedAtMs: githubState.getTimeMs(),
  };
  repository.checkSuites.push(suite);
  return suite;
}

function validateCheckRunChange({ status, conclusion, completed_at, output }: CheckRunChange): void {
  const createFieldError = (field: string, message: string) =>
    createValidationError("CheckRun", field, message);
  if (conclusion === "stale")
    throw createFieldError("conclusion", "Only GitHub can mark a check run as stale");
  if (status && !["queued", "in_progress", "completed"].includes(status)) {
    throw createFieldError("status", `Only GitHub Actions can set the status ${status}`);
  }
  if (!conclusion && (status === "completed" || completed_at)) {
    throw createFieldError(
      "conclusion",
      `A completed check run needs a conclusion (status: ${status}, completed_at: ${completed_at})`,
    );
  }
  const isAnnotationTooLong = ({ title = "", message }: Annotation) =>
    title.length > 255 || Buffer.byteLength(message) > 65_536;
  if (output?.annotations?.some(isAnnotationTooLong))
    throw createFieldError(
      "annotations",
      "An annotation's title exceeds 255 characters, or its message exceeds 65,536 bytes",
    );
}

function applyCheckRunChange(githubState: GitHubState, run: CheckRun, change: CheckRunChange): void {
  const annotations = [...run.output.annotations, ...(change.output?.annotations ?? [])];
  run.name = change.name ?? run.name;
  run.status = change.conclusion ? "completed" : (change.status ?? run.status);
  run.conclusion = change.conclusion ?? run.conclusion;
  run.externalId = change.external_id ?? run.externalId;
  run.detailsUrl = change.details_url ?? run.detailsUrl;
  run.output = { ...run.output, ...change.output, annotations };
  run.actions = change.actions ?? run.actions;
  if (change.started_at) run.startedAt = githubState.formatTimestamp(Date.parse(change.started_at));
  if (change.conclusion) {
    run.completedAt = githubState.formatTimestamp(
      change.completed_at ? Date.parse(change.completed_at) : undefined,
    );
  }
}

function emitRunCompleted(githubState: GitHubState, run: CheckRun): void {
  const { suite } = run;
  githubState.onEvent({ name: "check_run", action: "completed", run, sender: suite.app.bot });
  emitSuiteCompleted(githubState, suite);
}

function emitSuiteCompleted(githubState: GitHubState, suite: CheckSuite): void {
  if (computeSuiteOutcome(suite).conclusion) {
    githubState.onEvent({ name: "check_suite", action: "completed", suite, sender: suite.app.bot });
  }
}
