import { classifyFailure } from "./classify-failure.ts";
import { listModelSecrets, type ModelConfig, validateModelConfig } from "./config.ts";
import type { ClientOptions, ProviderConnection } from "./connection.ts";
import { type Model, ModelError } from "./model.ts";
import { toProviderModelId } from "./model-id.ts";

/** Both methods reject with a `ModelError` whose message contains no credential. */
export type ProviderClient = {
  callModel: Model;
  /** Resolves to false if the provider or the gateway has no route that describes a model. */
  retrieveModel(model: string): Promise<boolean>;
};

/** The SDKs fill these headers with short-lived tokens, which the configuration does not contain. */
const TOKEN_HEADERS = ["authorization", "x-amz-security-token"];
const UNSUPPORTED_ROUTE_STATUSES = [404, 405, 501];

/** Loads the provider's SDK at the first call. */
export function createProviderClient(config: ModelConfig, idleTimeoutMs: number): ProviderClient {
  const sentTokensByHeader = new Map<string, string>();
  let pendingConnection: Promise<ProviderConnection> | undefined;

  /** Every model request goes through the global `fetch`, and so through the process's proxy settings. */
  const sendRequest: typeof fetch = (url, init) => {
    for (const [name, value] of new Headers(init?.headers)) {
      if (TOKEN_HEADERS.includes(name)) sentTokensByHeader.set(name, value.replace(/^Bearer /, ""));
    }
    // `fetch` would forward `x-api-key` and custom headers to the host that a redirect names.
    return fetch(url, { ...init, redirect: "manual" });
  };

  async function withConnection<Result>(
    model: string,
    runRequest: (connection: ProviderConnection) => Promise<Result>,
  ): Promise<Result> {
    validateModelConfig(config);
    const options = { fetch: sendRequest, timeout: idleTimeoutMs, maxRetries: 0, logLevel: "off" } as const;
    pendingConnection ??= connectProvider(config, options).catch((error: unknown) => {
      pendingConnection = undefined;
      throw error;
    });
    const connection = await pendingConnection;
    return runRequest(connection).catch((error: unknown) => {
      if (error instanceof ModelError) throw error;
      // The SDK's error is not kept as the cause, because a gateway may have echoed a credential into it.
      const secrets = [...listModelSecrets(config), ...sentTokensByHeader.values()];
      throw classifyFailure(connection.toFailure(error), { config, model, secrets });
    });
  }

  return {
    async callModel(call) {
      call.signal.throwIfAborted();
      const model = toProviderModelId(config, call.request.model);
      const request = replaceLoneSurrogates({ ...call.request, model });
      return withConnection(model, ({ streamResponse }) => streamResponse({ ...call, request })).catch(
        (error: unknown) => {
          call.signal.throwIfAborted();
          throw error;
        },
      );
    },
    retrieveModel: (model) =>
      withConnection(model, async ({ retrieveModel, toFailure }) => {
        try {
          await retrieveModel?.(model);
          return retrieveModel !== null;
        } catch (error) {
          if (UNSUPPORTED_ROUTE_STATUSES.includes(toFailure(error).status ?? 0)) return false;
          throw error;
        }
      }),
  };
}

async function connectProvider(config: ModelConfig, options: ClientOptions): Promise<ProviderConnection> {
  switch (config.provider) {
    case "anthropic":
      return (await import("./anthropic/anthropic.ts")).connectAnthropic(config, options);
    case "bedrock":
      return (await import("./anthropic/bedrock.ts")).connectBedrock(config, options);
    case "vertex":
      return (await import("./anthropic/vertex.ts")).connectVertex(config, options);
    case "foundry":
      return (await import("./anthropic/foundry.ts")).connectFoundry(config, options);
    case "openai":
      return (await import("./openai/openai.ts")).connectOpenAi(config, options);
  }
}

/** Truncated text can contain a lone surrogate, for which the service rejects the request. */
function replaceLoneSurrogates<Value>(value: Value): Value {
  if (typeof value === "string") return value.toWellFormed() as Value;
  if (Array.isArray(value)) return value.map(replaceLoneSurrogates) as Value;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, field]) => [key, replaceLoneSurrogates(field)]);
  return Object.fromEntries(entries);
}
