import { AnthropicBedrock, AnthropicBedrockMantle } from "@anthropic-ai/bedrock-sdk";
import type { BedrockConfig } from "#/lib/adapters/model/config.ts";
import type { ClientOptions, ProviderConnection } from "#/lib/adapters/model/connection.ts";
import {
  buildMessagesOptions,
  createMessagesConnection,
  removeVersionSuffix,
} from "./messages-connection.ts";

export function connectBedrock(config: BedrockConfig, options: ClientOptions): ProviderConnection {
  const { region, baseUrl, accessKey, headers } = config;
  const credentials = accessKey && {
    accessKeyId: accessKey.id,
    secretAccessKey: accessKey.secret,
    sessionToken: accessKey.sessionToken,
  };
  const clientOptions = {
    ...buildMessagesOptions(options),
    awsRegion: region,
    apiKey: config.apiKey?.trim() || null,
    providerChainResolver: credentials ? async () => async () => credentials : null,
  };
  const client =
    config.api === "mantle"
      ? new AnthropicBedrockMantle({
          ...clientOptions,
          baseURL: removeVersionSuffix(baseUrl || `https://bedrock-mantle.${region}.api.aws/anthropic`),
        })
      : new AnthropicBedrock({
          ...clientOptions,
          baseURL: baseUrl || `https://bedrock-runtime.${region}.amazonaws.com`,
        });
  return createMessagesConnection(client, headers);
}
