import type { Account, Repository } from "./entities.ts";
import { formatFullName, type GitHubState } from "./github-state.ts";
import {
  getDefaultAdmin,
  getInstallation,
  installOnRepository,
  uninstallFromRepository,
} from "./repositories.ts";

export function transferRepository(
  githubState: GitHubState,
  repository: Repository,
  owner: Account,
  options: { shouldInstall: boolean },
): void {
  const { id, login } = repository.owner;
  if (githubState.findRepositoryInstallation(repository)) uninstallFromRepository(githubState, repository);
  repository.formerNames.push(formatFullName(repository));
  repository.owner = owner;
  repository.rolesByCollaborator.clear();
  if (options.shouldInstall) installOnRepository(githubState, repository);
  const extraPayloadFields = { changes: { owner: { from: { organization: { id, login } } } } };
  githubState.onEvent({
    name: "repository",
    action: "transferred",
    repository,
    sender: getDefaultAdmin(githubState),
    extraPayloadFields,
  });
}

export function renameAccount(githubState: GitHubState, account: Account, login: string): void {
  const extraPayloadFields = { changes: { login: { from: account.login } } };
  for (const repository of githubState.repositories)
    if (repository.owner === account) repository.formerNames.push(formatFullName(repository));
  githubState.accountsByLogin.delete(account.login.toLowerCase());
  githubState.accountsByLogin.set(login.toLowerCase(), Object.assign(account, { login }));
  const installation = githubState.findAccountInstallation(account);
  if (installation)
    githubState.onEvent({
      name: "installation_target",
      action: "renamed",
      installation,
      sender: getDefaultAdmin(githubState),
      extraPayloadFields,
    });
}

export function setInstallationSuspended(
  githubState: GitHubState,
  repository: Repository,
  isSuspended: boolean,
): void {
  const installation = getInstallation(githubState, repository);
  installation.suspendedAt = isSuspended ? githubState.formatTimestamp() : undefined;
  const action = isSuspended ? "suspend" : "unsuspend";
  githubState.onEvent({ name: "installation", action, installation, sender: getDefaultAdmin(githubState) });
}
