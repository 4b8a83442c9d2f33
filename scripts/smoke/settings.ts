import type { AppSettings } from "#/lib/adapters/github/app.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import type { EnvironmentVariables } from "#/lib/server/config/variables.ts";

export type SmokeOptions = { scratchRepository?: string; maxUsd: number; timeoutMinutes: number };

export type SmokeSettings = Pick<SmokeOptions, "maxUsd" | "timeoutMinutes"> & {
  variables: EnvironmentVariables;
  repository: RepositoryName;
  app: AppSettings;
  userToken: string;
};

/** Throws a `UsageError` with one line for each missing setting. Sends no request. */
export function readSmokeSettings(
  { scratchRepository = "", ...runLimits }: SmokeOptions,
  variables: EnvironmentVariables,
): SmokeSettings {
  const { github, githubApp, model } = readEnvironment(variables);
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(scratchRepository) ?? [];
  if (owner && name && githubApp && github.token && model) {
    const app = { url: github.url, apiUrl: github.apiUrl, ...githubApp };
    return { ...runLimits, variables, repository: { owner, name }, app, userToken: github.token };
  }
  const errorMessages = [
    !name && "Pass --scratch-repository OWNER/NAME. The test creates branches and a pull request there.",
    !variables.GITHUB_APP_ID?.trim() && "Set GITHUB_APP_ID to the ID of a GitHub App for testing.",
    !variables.GITHUB_PRIVATE_KEY?.trim() && "Set GITHUB_PRIVATE_KEY to that App's private key.",
    !github.token && "Set GITHUB_TOKEN to the token of a user with write access to the scratch repository.",
    !model && "Set ANTHROPIC_API_KEY, or choose another provider with TRIBUNAL_MODEL_PROVIDER.",
  ];
  throw new UsageError(errorMessages.filter(Boolean).join("\n"));
}
