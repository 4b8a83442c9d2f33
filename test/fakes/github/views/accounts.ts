import type {
  Account,
  App,
  Fork,
  Installation,
  Permissions,
  Team,
} from "#/test/fakes/github/model/entities.ts";
import { ACTIONS_BY_EVENT, isSubscribed } from "#/test/fakes/github/model/events.ts";
import {
  APP_PERMISSIONS,
  encodeNodeId,
  formatFullName,
  type GitHubState,
} from "#/test/fakes/github/model/github-state.ts";
import { buildApiUrl, buildWebUrl } from "./links.ts";

const GHOST_ACCOUNT: Account = { kind: "User", id: 10_137, login: "ghost", isDeleted: false };

export function toUserView(githubState: GitHubState, account: Account) {
  const displayedAccount = account.isDeleted ? GHOST_ACCOUNT : account;
  const html_url = `${githubState.url}/${encodeURIComponent(displayedAccount.login)}`;
  return {
    id: displayedAccount.id,
    node_id: encodeNodeId(displayedAccount),
    login: displayedAccount.login,
    type: displayedAccount.kind,
    html_url,
  };
}

function buildEnterpriseView({ enterprise, url }: GitHubState) {
  if (!enterprise) return null;
  const { id, slug } = enterprise;
  const html_url = `${url}/enterprises/${slug}`;
  const node_id = encodeNodeId({ kind: "Enterprise", id });
  return {
    id,
    node_id,
    slug,
    name: slug,
    html_url,
    avatar_url: html_url,
    created_at: null,
    updated_at: null,
  };
}

export function toTeamView(team: Team) {
  return { id: team.id, node_id: encodeNodeId(team), slug: team.slug, name: team.slug };
}

export function toAppView(githubState: GitHubState, app: App) {
  return {
    id: app.id,
    node_id: encodeNodeId(app),
    slug: app.slug,
    name: app.slug,
    owner:
      (app === githubState.app && buildEnterpriseView(githubState)) || toUserView(githubState, app.owner),
    html_url: `${githubState.url}/github-apps/${app.slug}`,
    permissions: APP_PERMISSIONS,
    events: listSubscribedEvents(APP_PERMISSIONS),
  };
}

export function toInstallationView(
  githubState: GitHubState,
  { id, account, permissions, createdAt, suspendedAt }: Installation,
) {
  return {
    id,
    account: toUserView(githubState, account),
    app_id: githubState.app.id,
    app_slug: githubState.app.slug,
    target_id: account.id,
    target_type: account.kind,
    repository_selection: "selected",
    permissions,
    events: listSubscribedEvents(permissions),
    created_at: createdAt,
    updated_at: createdAt,
    suspended_at: suspendedAt,
  };
}

/** Returns the repository fields of installation events, which include no owner and no default branch. */
export function toRepositoryStub(repository: Fork) {
  const { id, name, isPrivate } = repository;
  return {
    id,
    node_id: encodeNodeId(repository),
    name,
    full_name: formatFullName(repository),
    private: isPrivate,
  };
}

export function toRepositoryView(githubState: GitHubState, repository: Fork) {
  return {
    ...toRepositoryStub(repository),
    owner: toUserView(githubState, repository.owner),
    url: buildApiUrl(githubState, repository),
    html_url: buildWebUrl(githubState, repository),
    clone_url: `${buildWebUrl(githubState, repository)}.git`,
    default_branch: repository.defaultBranch,
    archived: repository.isArchived,
    fork: !githubState.findEntity("Repository", repository.id),
    visibility: repository.isPrivate ? "private" : "public",
  };
}

function listSubscribedEvents(permissions: Permissions): string[] {
  return Object.keys(ACTIONS_BY_EVENT).filter(
    (event) => !/^(installation|github_app)/.test(event) && isSubscribed(permissions, event),
  );
}
