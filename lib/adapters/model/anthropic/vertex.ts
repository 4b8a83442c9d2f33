import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { type AuthClient, GoogleAuth } from "google-auth-library";
import { createMissingCredentialError, type VertexConfig } from "#/lib/adapters/model/config.ts";
import type { ClientOptions, ProviderConnection } from "#/lib/adapters/model/connection.ts";
import {
  buildMessagesOptions,
  createMessagesConnection,
  removeVersionSuffix,
} from "./messages-connection.ts";

export async function connectVertex(
  config: VertexConfig,
  options: ClientOptions,
): Promise<ProviderConnection> {
  const { region, projectId, baseUrl, headers } = config;
  // The cause is dropped, because a JSON syntax error quotes the credentials file.
  const authClient = await loadAuthClient(config, options).catch(() => {
    throw createMissingCredentialError("vertex");
  });
  const client = new AnthropicVertex({
    ...buildMessagesOptions(options),
    region,
    projectId,
    authClient,
    // With null, the SDK derives the host from `region` and does not read the environment.
    baseURL: baseUrl ? `${removeVersionSuffix(baseUrl)}/v1` : null,
  });
  return createMessagesConnection(client, headers);
}

async function loadAuthClient(
  { projectId, credentialsJson }: VertexConfig,
  { timeout }: ClientOptions,
): Promise<AuthClient> {
  return new GoogleAuth({
    scopes: "https://www.googleapis.com/auth/cloud-platform",
    projectId,
    credentials: credentialsJson ? JSON.parse(credentialsJson) : undefined,
    // The token exchange of a workload identity ignores `transporterOptions` and uses its own HTTP client, which reads
    // HTTPS_PROXY and NO_PROXY.
    clientOptions: {
      transporterOptions: { timeout, fetchImplementation: (url, init) => fetch(url, init) },
    },
  }).getClient();
}
