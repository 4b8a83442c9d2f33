import type { EnvironmentConfig } from "#/lib/workflows/instance/configuration.ts";
import { checkChannels } from "./channels.ts";
import type { Environment } from "./environment.ts";
import { readInstancePolicy } from "./instance-policy.ts";

/** Throws an `EnvironmentError` if the policy file or a channel address in `environment` is invalid. */
export function readEnvironmentConfig(environment: Environment, localUrl: string): EnvironmentConfig {
  const { github, githubApp, githubClient, webhookSecret, model, anthropicEndpoint, server } = environment;
  const policy = readInstancePolicy(environment.policyFile);
  checkChannels(policy.notify ?? [], environment.findChannelAddress);
  return {
    github: { url: github.url, apiUrl: github.apiUrl },
    app: { key: githubApp, client: githubClient, webhookSecret },
    model,
    anthropicEndpoint,
    publicUrl: server.publicUrl,
    localUrl,
    policy,
    allowedAccounts: server.allowedAccounts,
    sweepSeconds: server.sweepSeconds,
    trackers: environment.trackers,
  };
}
