import { join } from "node:path";
import { BareRepository, type GitSignature } from "#/test/fakes/github/git/bare-repository.ts";
import type { Account, Installation, Permissions, Repository } from "./entities.ts";
import { formatFullName, formatNoreplyEmail, type GitHubState } from "./github-state.ts";

export function createRepository(
  githubState: GitHubState,
  fullName: string,
  settings: Pick<Repository, "defaultBranch" | "isPrivate">,
): Repository {
  const [owner, shortName] = fullName.split("/");
  if (!owner || !shortName) throw new Error(`Expected owner/name, not "${fullName}"`);
  if (githubState.repositories.some((candidate) => formatFullName(candidate) === fullName))
    throw new Error(`Repository ${fullName} already exists`);
  const id = githubState.generateId();
  const repository = githubState.registerEntity<Repository>({
    kind: "Repository",
    id,
    owner: githubState.ensureAccount(owner, "Organization"),
    name: shortName,
    ...settings,
    isArchived: false,
    formerNames: [],
    git: new BareRepository(join(githubState.storageDirectory, `${id}.git`), settings.defaultBranch),
    tipShasByBranch: new Map(),
    rolesByCollaborator: new Map(),
    rules: {
      requiredApprovalCount: 0,
      shouldDismissStaleApprovals: false,
      isDismissalRestricted: false,
      mergeMethods: { merge: true, squash: true, rebase: true },
      protectedBranches: new Set(),
    },
    mergeQueuesByBranch: new Map(),
    stacks: [],
    verifiedCommits: new Set(),
    delaysMergeability: false,
    issues: [],
    pulls: [],
    labels: [],
    checkSuites: [],
    statuses: [],
  });
  githubState.repositories.push(repository);
  return repository;
}

export function renameRepository(githubState: GitHubState, repository: Repository, name: string): void {
  const extraPayloadFields = { changes: { repository: { name: { from: repository.name } } } };
  repository.formerNames.push(formatFullName(repository));
  repository.name = name;
  githubState.onEvent({
    name: "repository",
    action: "renamed",
    repository,
    sender: getDefaultAdmin(githubState),
    extraPayloadFields,
  });
}

export function archiveRepository(githubState: GitHubState, repository: Repository): void {
  repository.isArchived = true;
  githubState.onEvent({
    name: "repository",
    action: "archived",
    repository,
    sender: getDefaultAdmin(githubState),
  });
}

export function installOnRepository(githubState: GitHubState, repository: Repository): void {
  const sender = getDefaultAdmin(githubState);
  const existingInstallation = githubState.findAccountInstallation(repository.owner);
  if (existingInstallation) {
    existingInstallation.repositories.add(repository);
    githubState.onEvent({
      name: "installation_repositories",
      action: "added",
      installation: existingInstallation,
      repository,
      sender,
    });
    return;
  }
  const installation: Installation = {
    kind: "Installation",
    id: githubState.generateId(),
    account: repository.owner,
    permissions: { ...githubState.appPermissions },
    repositories: new Set([repository]),
    createdAt: githubState.formatTimestamp(),
  };
  githubState.installations.add(installation);
  githubState.onEvent({ name: "installation", action: "created", installation, sender });
}

/** Removes `repository` from its installation, or deletes the installation if it has no other repository. */
export function uninstallFromRepository(githubState: GitHubState, repository: Repository): void {
  const sender = getDefaultAdmin(githubState);
  const installation = getInstallation(githubState, repository);
  if (installation.repositories.size === 1) {
    githubState.installations.delete(installation);
    githubState.onEvent({ name: "installation", action: "deleted", installation, sender });
  } else {
    installation.repositories.delete(repository);
    githubState.onEvent({
      name: "installation_repositories",
      action: "removed",
      installation,
      repository,
      sender,
    });
  }
}

export function grantPermissions(
  githubState: GitHubState,
  repository: Repository,
  permissions: Permissions,
): void {
  const installation = getInstallation(githubState, repository);
  Object.assign(installation.permissions, permissions);
  githubState.onEvent({
    name: "installation",
    action: "new_permissions_accepted",
    installation,
    sender: getDefaultAdmin(githubState),
  });
}

export function getBranchTip(repository: Repository, branch: string): string {
  const tipSha = repository.tipShasByBranch.get(branch);
  if (!tipSha) throw new Error(`${formatFullName(repository)} has no branch "${branch}"`);
  return tipSha;
}

export function setBranch(repository: Repository, branch: string, oid: string): void {
  repository.tipShasByBranch.set(branch, oid);
  repository.git.setRef(`refs/heads/${branch}`, oid);
}

export function deleteBranch(repository: Repository, branch: string): void {
  repository.tipShasByBranch.delete(branch);
  repository.git.deleteRef(`refs/heads/${branch}`);
}

/** Returns the next number in the sequence that the issues, pull requests and stacks of `repository` share. */
export function getNextIssueNumber(repository: Repository): number {
  return repository.issues.length + repository.pulls.length + repository.stacks.length + 1;
}

export function buildGitSignature(githubState: GitHubState, account: Account): GitSignature {
  return { name: account.login, email: formatNoreplyEmail(account), timeMs: githubState.getTimeMs() };
}

/** Returns the default actor, for actions where a test specifies none. */
export function getDefaultAdmin(githubState: GitHubState): Account {
  return githubState.ensureAccount("maintainer");
}

export function getInstallation(githubState: GitHubState, repository: Repository): Installation {
  const installation = githubState.findRepositoryInstallation(repository);
  if (!installation) throw new Error(`The App is not installed on ${formatFullName(repository)}`);
  return installation;
}
