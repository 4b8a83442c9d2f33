import Anthropic from "@anthropic-ai/sdk";
import type { AnthropicConfig } from "#/lib/adapters/model/config.ts";
import type { ClientOptions, ProviderConnection } from "#/lib/adapters/model/connection.ts";
import {
  buildMessagesOptions,
  createMessagesConnection,
  removeVersionSuffix,
} from "./messages-connection.ts";

const DEFAULT_BASE_URL = "https://api.anthropic.com";

export function connectAnthropic(config: AnthropicConfig, options: ClientOptions): ProviderConnection {
  const client = new Anthropic({
    ...buildMessagesOptions(options),
    apiKey: config.apiKey.trim(),
    baseURL: removeVersionSuffix(config.baseUrl || DEFAULT_BASE_URL),
  });
  const headers = {
    ...(config.workspaceId && { "anthropic-workspace-id": config.workspaceId }),
    ...config.headers,
  };
  return {
    ...createMessagesConnection(client, headers),
    retrieveModel: (model) => client.models.retrieve(model),
  };
}
