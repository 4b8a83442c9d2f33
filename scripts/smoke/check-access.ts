import { connectApp } from "#/lib/adapters/github/app.ts";
import { findMissingPermissions, OPTIONAL_PERMISSIONS } from "#/lib/adapters/github/permissions.ts";
import { createUserApi } from "#/lib/adapters/github/user.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { formatErrorLine } from "#/lib/cli/instance.ts";
import type { SmokeSettings } from "./settings.ts";

/**
 * Returns the installation's id, or throws a `UsageError`. Sends no write. The runtime reviews every pull request
 * that the App can access, so the App must have no other repository, and the repository no open pull request.
 */
export async function checkAccess({ app, repository, userToken }: SmokeSettings): Promise<number> {
  const fullName = `${repository.owner}/${repository.name}`;
  const github = connectApp(app, () => Promise.reject(new Error("checkAccess must not write to GitHub.")));
  const [listedInstallation, ...otherInstallations] = await github
    .listInstallations()
    .catch(createSettingErrorHandler("GITHUB_APP_ID and GITHUB_PRIVATE_KEY"));
  if (!listedInstallation) throw new UsageError(`Install App ${app.appId} on ${fullName}.`);

  const installation = await github.getInstallation(listedInstallation.id);
  const repositoryNames = (await installation.listRepositories()).map(
    ({ owner, name }) => `${owner}/${name}`,
  );
  if (otherInstallations.length > 0 || repositoryNames.join().toLowerCase() !== fullName.toLowerCase()) {
    throw new UsageError(
      `App ${app.appId} must be installed on ${fullName} and on no other repository. Create a separate App for this test.`,
    );
  }
  const missingPermissions = findMissingPermissions(listedInstallation.permissions).filter(
    (name) => !OPTIONAL_PERMISSIONS.includes(name),
  );
  if (missingPermissions.length > 0)
    throw new UsageError(`The installation lacks these permissions: ${missingPermissions.join(", ")}.`);
  const [openPull] = await installation.listOpenPulls(repository);
  if (openPull)
    throw new UsageError(`${fullName} must have no open pull request. Close #${openPull.number}.`);

  const userApi = createUserApi(app.apiUrl, userToken);
  const { data: user } = await userApi
    .requestRest("GET /user")
    .catch(createSettingErrorHandler("GITHUB_TOKEN"));
  const permission = await installation.getPermission(repository, user.login);
  if (permission !== "write" && permission !== "admin")
    throw new UsageError(`GITHUB_TOKEN belongs to ${user.login}, who needs write access to ${fullName}.`);
  return listedInstallation.id;
}

function createSettingErrorHandler(variableNames: string): (error: unknown) => never {
  return (error) => {
    throw new UsageError(`Could not authenticate with ${variableNames}: ${formatErrorLine(error)}`);
  };
}
