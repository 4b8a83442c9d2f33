import type { ModelConfig } from "./config.ts";
import type { Model } from "./model.ts";
import { createProviderClient } from "./provider-client.ts";
import { type SchemaRejection, withSchemaFallback } from "./schema-fallback.ts";
import { type BackoffOptions, DEFAULT_BACKOFF, withSharedPause } from "./shared-pause.ts";

export type ModelOptions = {
  /** The maximum time to wait for the next data from the provider. */
  idleTimeoutMs?: number;
  backoff?: BackoffOptions;
  /** Called once for each model and output schema that falls back to the prompt. */
  onSchemaRejected?(rejection: SchemaRejection): void;
};

/** The service may take three minutes to compile a new schema, sending nothing, before it rejects the schema. */
const DEFAULT_IDLE_TIMEOUT_MS = 240_000;

/** Requests and responses have the format of the Messages API, whichever provider `config` selects. */
export function createModel(
  config: ModelConfig,
  { idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS, backoff = DEFAULT_BACKOFF, onSchemaRejected }: ModelOptions = {},
): Model {
  const { callModel } = createProviderClient(config, idleTimeoutMs);
  return withSharedPause(withSchemaFallback(callModel, onSchemaRejected), backoff);
}
