import { computeSuiteOutcome } from "#/test/fakes/github/model/checks.ts";
import type { CheckRun, CheckSuite, Pull } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { isFromFork } from "#/test/fakes/github/model/pulls.ts";
import { toAppView } from "./accounts.ts";
import { buildApiUrl, buildWebUrl } from "./links.ts";

export function toCheckRunView(githubState: GitHubState, run: CheckRun) {
  const { repository, sha, app } = run.suite;
  const { title, summary, text, annotations } = run.output;
  return {
    id: run.id,
    node_id: encodeNodeId(run),
    name: run.name,
    head_sha: sha,
    external_id: run.externalId,
    url: buildApiUrl(githubState, repository, `/check-runs/${run.id}`),
    html_url: `${buildWebUrl(githubState, repository)}/runs/${run.id}`,
    details_url: run.detailsUrl ?? githubState.url,
    status: run.status,
    conclusion: run.conclusion,
    started_at: run.startedAt,
    completed_at: run.completedAt,
    output: { title, summary, text, annotations_count: annotations.length },
    check_suite: { id: run.suite.id },
    app: toAppView(githubState, app),
    pull_requests: listSuitePulls(githubState, run.suite),
  };
}

export function toCheckSuiteView(githubState: GitHubState, suite: CheckSuite) {
  return {
    id: suite.id,
    node_id: encodeNodeId(suite),
    head_sha: suite.sha,
    ...computeSuiteOutcome(suite),
    app: toAppView(githubState, suite.app),
    pull_requests: listSuitePulls(githubState, suite),
  };
}

/** Lists the open pull requests whose head is `sha`. Like GitHub, it omits those from forks. */
function listSuitePulls(githubState: GitHubState, { repository, sha }: CheckSuite) {
  const repo = { id: repository.id, name: repository.name, url: buildApiUrl(githubState, repository) };
  const isListed = (pull: Pull) => pull.head === sha && pull.state === "open" && !isFromFork(pull);
  return repository.pulls.filter(isListed).map((pull) => ({
    id: pull.id,
    number: pull.number,
    url: buildApiUrl(githubState, repository, `/pulls/${pull.number}`),
    head: { ref: pull.headBranch, sha: pull.head, repo },
    base: { ref: pull.baseBranch, sha: pull.base, repo },
  }));
}
