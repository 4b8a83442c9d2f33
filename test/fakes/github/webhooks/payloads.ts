import type { Installation, Repository } from "#/test/fakes/github/model/entities.ts";
import { type GitHubEvent, isSubscribed } from "#/test/fakes/github/model/events.ts";
import { encodeNodeId, formatFullName, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { listVisibleComments } from "#/test/fakes/github/model/threads.ts";
import { fillAndValidate } from "#/test/fakes/github/schemas/contract.ts";
import {
  toInstallationView,
  toRepositoryStub,
  toRepositoryView,
  toTeamView,
  toUserView,
} from "#/test/fakes/github/views/accounts.ts";
import { toCheckRunView, toCheckSuiteView } from "#/test/fakes/github/views/checks.ts";
import { toMergeGroupView } from "#/test/fakes/github/views/git.ts";
import {
  toIssueCommentView,
  toLabelView,
  toPullAsIssueView,
  toPullView,
  toReviewCommentView,
  toReviewView,
} from "#/test/fakes/github/views/pulls.ts";

type InstallationEvent = Extract<GitHubEvent, { installation: Installation }>;
type RepositoryEvent = Exclude<GitHubEvent, InstallationEvent | { name: "github_app_authorization" }>;

/**
 * Returns the payload of `event`, or undefined if the App is not installed on its repository or is not subscribed to
 * it.
 */
export function buildWebhookPayload(
  githubState: GitHubState,
  event: GitHubEvent,
): Record<string, unknown> | undefined {
  const fields = buildEventFields(githubState, event);
  if (!fields) return undefined;
  const { name, action, sender, extraPayloadFields } = event;
  const payload = { action, ...fields, ...extraPayloadFields, sender: toUserView(githubState, sender) };
  return fillAndValidate(`webhook ${action ? `${name}.${action}` : name}`, payload, githubState) as Record<
    string,
    unknown
  >;
}

function buildEventFields(githubState: GitHubState, event: GitHubEvent) {
  if (event.name === "github_app_authorization") return {};
  return "installation" in event
    ? buildInstallationFields(githubState, event)
    : buildRepositoryFields(githubState, event);
}

function buildInstallationFields(githubState: GitHubState, event: InstallationEvent) {
  const installation = toInstallationView(githubState, event.installation);
  if (event.name === "installation") {
    return { installation, repositories: [...event.installation.repositories].map(toRepositoryStub) };
  }
  if (event.name === "installation_target") {
    const { id, account } = event.installation;
    const installationStub = { id, node_id: encodeNodeId(event.installation) };
    return {
      installation: installationStub,
      account: toUserView(githubState, account),
      target_type: account.kind,
    };
  }
  const changedRepositories = { [`repositories_${event.action}`]: [toRepositoryStub(event.repository)] };
  return { installation, repository_selection: "selected", ...changedRepositories };
}

function buildRepositoryFields(githubState: GitHubState, event: RepositoryEvent) {
  const [repository, fields] = buildEntityFields(githubState, event);
  const installation = githubState.findRepositoryInstallation(repository);
  const { owner } = repository;
  if (!installation || installation.suspendedAt || !isSubscribed(installation.permissions, event.name))
    return undefined;
  return {
    ...fields,
    repository: toRepositoryView(githubState, repository),
    organization: owner.kind === "Organization" ? { id: owner.id, login: owner.login } : undefined,
    installation: { id: installation.id, node_id: encodeNodeId(installation) },
  };
}

function buildEntityFields(githubState: GitHubState, event: RepositoryEvent): [Repository, object] {
  switch (event.name) {
    case "repository":
      return [event.repository, {}];
    case "pull_request": {
      const { pull, label, reviewer } = event;
      const fields = {
        number: pull.number,
        pull_request: {
          ...toPullView(githubState, pull),
          merged: pull.merge !== null,
          merged_by: pull.merge && toUserView(githubState, pull.merge.actor),
          mergeable: null,
          mergeable_state: "unknown",
        },
        label: label && toLabelView(label),
        requested_team: reviewer?.kind === "Team" ? toTeamView(reviewer) : undefined,
        requested_reviewer: reviewer?.kind === "User" ? toUserView(githubState, reviewer) : undefined,
      };
      return [pull.repository, fields];
    }
    case "merge_group":
      return [event.pull.repository, { merge_group: toMergeGroupView(githubState, event.pull, event.group) }];
    case "pull_request_review": {
      const { pull, state, body, commit } = event.review;
      const review = {
        ...toReviewView(githubState, event.review),
        state: state.toLowerCase(),
        body: body || null,
      };
      return [
        pull.repository,
        { pull_request: toPullView(githubState, pull), review: { ...review, commit_id: commit } },
      ];
    }
    case "pull_request_review_comment": {
      const { pull } = event.comment;
      const comment = toReviewCommentView(githubState, event.comment);
      return [pull.repository, { pull_request: toPullView(githubState, pull), comment }];
    }
    case "pull_request_review_thread": {
      const { pull } = event.thread;
      const comments = listVisibleComments(event.thread).map((comment) =>
        toReviewCommentView(githubState, comment),
      );
      const thread = { node_id: encodeNodeId(event.thread), comments };
      return [pull.repository, { pull_request: toPullView(githubState, pull), thread }];
    }
    case "issue_comment": {
      const { pull } = event.comment;
      const comment = toIssueCommentView(githubState, event.comment);
      return [pull.repository, { issue: toPullAsIssueView(githubState, pull), comment }];
    }
    case "check_run": {
      const { suite } = event.run;
      const check_run = {
        ...toCheckRunView(githubState, event.run),
        check_suite: toCheckSuiteView(githubState, suite),
      };
      return [suite.repository, { check_run }];
    }
    case "check_suite":
      return [event.suite.repository, { check_suite: toCheckSuiteView(githubState, event.suite) }];
    case "status": {
      const { id, sha, context, state, description, createdAt } = event.status;
      const fields = {
        id,
        sha,
        context,
        state,
        description,
        name: formatFullName(event.repository),
        commit: { sha },
      };
      return [event.repository, { ...fields, created_at: createdAt, updated_at: createdAt }];
    }
  }
}
