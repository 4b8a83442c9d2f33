import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import type { OpenAiConfig } from "#/lib/adapters/model/config.ts";
import {
  type ClientOptions,
  getRootCauseMessage,
  type ProviderConnection,
  type ProviderFailure,
  replaceDefaultHeaders,
} from "#/lib/adapters/model/connection.ts";
import type { ModelCall, ModelResponse } from "#/lib/adapters/model/model.ts";
import { buildChatRequest, OPTIONAL_PARAMETERS } from "./chat-request.ts";
import { streamChatResponse } from "./stream-response.ts";

const DEFAULT_BASE_URL = "https://api.openai.com/v1";

/** Uses the Chat Completions API, which every compatible server supports. */
export function connectOpenAi(config: OpenAiConfig, options: ClientOptions): ProviderConnection {
  const apiKey = config.apiKey?.trim();
  const client = new OpenAI({
    ...options,
    // The constructor requires a key. The null header below keeps this placeholder out of requests.
    apiKey: apiKey || "none",
    adminAPIKey: null,
    webhookSecret: null,
    organization: config.organizationId ?? null,
    project: config.projectId ?? null,
    baseURL: normalizeBaseUrl(config.baseUrl || DEFAULT_BASE_URL),
  });
  replaceDefaultHeaders(client, { ...(!apiKey && { authorization: null }), ...config.headers });
  const rejectedParametersByModel = new Map<string, string[]>();

  async function streamResponse(call: ModelCall): Promise<ModelResponse> {
    const { model } = call.request;
    const rejectedParameters = rejectedParametersByModel.get(model) ?? [];
    try {
      return await streamChatResponse(client, buildChatRequest(call, rejectedParameters), call);
    } catch (error) {
      const parameter = error instanceof APIError && error.status === 400 ? (error.param ?? "") : "";
      if (!OPTIONAL_PARAMETERS.includes(parameter) || rejectedParameters.includes(parameter)) throw error;
      rejectedParametersByModel.set(model, [...(rejectedParametersByModel.get(model) ?? []), parameter]);
      return streamResponse(call);
    }
  }

  return { streamResponse, retrieveModel: (model) => client.models.retrieve(model), toFailure };
}

/** Ollama and vLLM print their address without the `/v1` under which they serve the API. */
function normalizeBaseUrl(baseUrl: string): string {
  const url = new URL(baseUrl);
  // The SDK appends this path, and a provider's examples often show the URL with it.
  return url.pathname === "/" ? `${url.origin}/v1` : baseUrl.replace(/\/chat\/completions\/?$/, "");
}

function toFailure(error: unknown): ProviderFailure {
  const detail = getRootCauseMessage(error);
  if (error instanceof APIConnectionTimeoutError) return { source: "timeout", detail };
  if (error instanceof APIConnectionError) return { source: "connection", detail };
  if (!(error instanceof APIError) || !error.status) return { source: "stream", detail };
  // vLLM and OpenRouter send the status as the code.
  const code = typeof error.code === "string" ? error.code : error.type;
  return { source: "response", status: error.status, code, headers: error.headers, detail };
}
