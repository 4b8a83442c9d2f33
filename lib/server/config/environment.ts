import type { AnthropicEndpoint, ModelConfig } from "#/lib/adapters/model/config.ts";
import type { WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import type { TrackerEnvironment } from "#/lib/adapters/trackers/config.ts";
import type { AppClient, AppKey } from "#/lib/workflows/instance/settings.ts";
import { readChannelAddress } from "./channels.ts";
import { readAnthropicEndpoint, readModelConfig } from "./model-config.ts";
import { privateKeySchema } from "./private-key.ts";
import { readServerSettings, type ServerSettings } from "./server-settings.ts";
import { readTrackerEnvironment } from "./trackers.ts";
import {
  createIntegerSchema,
  type EnvironmentVariables,
  httpUrlSchema,
  optionalTextSchema,
  parseVariables,
} from "./variables.ts";

export { EnvironmentError } from "./variables.ts";

export type Environment = {
  readonly model: ModelConfig | null;
  readonly github: { url: string; apiUrl: string; token: string | null };
  /** The endpoint for a stored Anthropic key. */
  readonly anthropicEndpoint: AnthropicEndpoint;
  readonly githubApp: AppKey | null;
  readonly webhookSecret: string | null;
  /** The App's OAuth client credentials, which sign-in requires. */
  readonly githubClient: AppClient | null;
  /** The path of the operator's policy file. */
  readonly policyFile: string | null;
  findChannelAddress(channelName: string): WebhookAddress | null;
  readonly trackers: TrackerEnvironment;
  readonly server: ServerSettings;
  /** Pairs of a variable that is set and the unset variable that it requires. */
  readonly unpairedVariables: [string, string][];
};

const VARIABLE_PAIRS: [string, string][] = [
  ["GITHUB_APP_ID", "GITHUB_PRIVATE_KEY"],
  ["GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET"],
];

/**
 * Each property is parsed when it is read, and throws an `EnvironmentError` if it is invalid.
 * A PORT or DATABASE_URL that is intended for another program therefore cannot break a local review.
 */
export function readEnvironment(env: EnvironmentVariables = process.env): Environment {
  return {
    get model() {
      return readModelConfig(env);
    },
    get anthropicEndpoint() {
      return readAnthropicEndpoint(env);
    },
    get webhookSecret() {
      return parseVariables(env, { GITHUB_WEBHOOK_SECRET: optionalTextSchema }).GITHUB_WEBHOOK_SECRET ?? null;
    },
    get github() {
      return readGitHub(env);
    },
    get githubApp() {
      return readGitHubApp(env);
    },
    get githubClient() {
      return readGitHubClient(env);
    },
    get policyFile() {
      return parseVariables(env, { TRIBUNAL_POLICY_FILE: optionalTextSchema }).TRIBUNAL_POLICY_FILE ?? null;
    },
    findChannelAddress: (channelName) => readChannelAddress(env, channelName),
    get trackers() {
      return readTrackerEnvironment(env);
    },
    get server() {
      return readServerSettings(env);
    },
    get unpairedVariables() {
      const isSet = (name: string): boolean => Boolean(env[name]?.trim());
      return VARIABLE_PAIRS.filter(([firstName, secondName]) => isSet(firstName) !== isSet(secondName)).map(
        ([firstName, secondName]): [string, string] =>
          isSet(firstName) ? [firstName, secondName] : [secondName, firstName],
      );
    },
  };
}

function readGitHub(env: EnvironmentVariables): Environment["github"] {
  const { GITHUB_URL, GITHUB_TOKEN, GH_TOKEN } = parseVariables(env, {
    GITHUB_URL: httpUrlSchema.default("https://github.com"),
    GITHUB_TOKEN: optionalTextSchema,
    GH_TOKEN: optionalTextSchema,
  });
  return { url: GITHUB_URL, apiUrl: getGitHubApiUrl(GITHUB_URL), token: GITHUB_TOKEN ?? GH_TOKEN ?? null };
}

function getGitHubApiUrl(url: string): string {
  const { hostname } = new URL(url);
  const isHostedByGitHub = hostname === "github.com" || hostname.endsWith(".ghe.com");
  return isHostedByGitHub ? `https://api.${hostname}` : `${url}/api/v3`;
}

function readGitHubClient(env: EnvironmentVariables): Environment["githubClient"] {
  const { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret } = parseVariables(env, {
    GITHUB_CLIENT_ID: optionalTextSchema,
    GITHUB_CLIENT_SECRET: optionalTextSchema,
  });
  return clientId && clientSecret ? { clientId, clientSecret } : null;
}

function readGitHubApp(env: EnvironmentVariables): Environment["githubApp"] {
  const { GITHUB_APP_ID, GITHUB_PRIVATE_KEY } = parseVariables(env, {
    GITHUB_APP_ID: createIntegerSchema(
      1,
      Number.MAX_SAFE_INTEGER,
      "must be the App ID, which is a number",
    ).optional(),
    GITHUB_PRIVATE_KEY: privateKeySchema.optional(),
  });
  return GITHUB_APP_ID && GITHUB_PRIVATE_KEY
    ? { appId: GITHUB_APP_ID, privateKey: GITHUB_PRIVATE_KEY }
    : null;
}
