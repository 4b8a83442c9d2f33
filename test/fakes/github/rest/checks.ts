import type { AccessRequirement } from "#/test/fakes/github/auth/access.ts";
import type { ApiCaller } from "#/test/fakes/github/auth/tokens.ts";
import type { GitHubServices, HttpRequest, HttpResponse } from "#/test/fakes/github/http/messages.ts";
import { type CheckRunChange, createCheckRun, updateCheckRun } from "#/test/fakes/github/model/checks.ts";
import { createNotFoundError, HttpError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { toCheckRunView } from "#/test/fakes/github/views/checks.ts";
import { defineRepositoryRoute, respondCreated, respondOk } from "./route.ts";

export const JOB_LOG_PATH = "/_job-logs/";

const WRITE_ACCESS: AccessRequirement = { permission: "checks:write" };

export const checkRoutes = [
  defineRepositoryRoute<CheckRunChange & { name: string; head_sha: string }>(
    "POST /repos/{owner}/{repo}/check-runs",
    WRITE_ACCESS,
    ({ githubState, caller, repository, body }) => {
      requireApp(caller);
      const run = createCheckRun(githubState, { repository, app: githubState.app, sha: body.head_sha }, body);
      return respondCreated(toCheckRunView(githubState, run));
    },
  ),

  defineRepositoryRoute<CheckRunChange>(
    "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}",
    WRITE_ACCESS,
    ({ githubState, caller, repository, params, body }) => {
      requireApp(caller);
      const run = githubState.findEntity("CheckRun", Number(params.check_run_id));
      if (run?.suite.repository !== repository) throw createNotFoundError();
      if (run.suite.app !== githubState.app)
        throw new HttpError(403, `Check run ${run.id} can only be changed by the App ${run.suite.app.slug}`);
      updateCheckRun(githubState, run, body);
      return respondOk(toCheckRunView(githubState, run));
    },
  ),

  defineRepositoryRoute(
    "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs",
    { permission: "actions:read" },
    ({ githubState, repository, params, url }) => {
      const run = githubState.findEntity("CheckRun", Number(params.job_id));
      if (run?.suite.repository !== repository || run.log === undefined) throw createNotFoundError();
      return { status: 302, headers: { location: `${url.origin}${JOB_LOG_PATH}${run.id}` } };
    },
  ),
];

/** Serves the job log at `url`, which is the redirect target of the job logs route and requires no authentication. */
export function serveJobLog({ githubState }: GitHubServices, { url }: HttpRequest): HttpResponse {
  const run = githubState.findEntity("CheckRun", Number(url.pathname.slice(JOB_LOG_PATH.length)));
  return { status: 200, headers: { "content-type": "text/plain" }, body: requireFound(run?.log) };
}

function requireApp(caller: ApiCaller): void {
  if (caller.kind !== "installation") throw new HttpError(403, "You must authenticate via a GitHub App.");
}
