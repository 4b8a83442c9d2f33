import { AnthropicFoundry } from "@anthropic-ai/foundry-sdk";
import type { FoundryConfig } from "#/lib/adapters/model/config.ts";
import type { ClientOptions, ProviderConnection } from "#/lib/adapters/model/connection.ts";
import {
  buildMessagesOptions,
  createMessagesConnection,
  removeVersionSuffix,
} from "./messages-connection.ts";

export function connectFoundry(config: FoundryConfig, options: ClientOptions): ProviderConnection {
  const client = new AnthropicFoundry({
    ...buildMessagesOptions(options),
    apiKey: config.apiKey.trim(),
    baseURL: removeVersionSuffix(config.baseUrl),
    resource: null,
  });
  return createMessagesConnection(client, config.headers);
}
