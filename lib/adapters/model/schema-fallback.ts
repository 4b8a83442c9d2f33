import { type Model, type ModelCall, ModelError, type ModelResponse, type Usage } from "./model.ts";
import { withSchemaInPrompt } from "./schema-in-prompt.ts";

export type SchemaRejection = { model: string; reason: string };

/** The service can fail with status 500 after it has tried for three minutes to compile a schema. */
const SCHEMA_COMPILATION_TIMEOUT_MS = 170_000;

/**
 * Providers reject an output schema with varying messages and no error code. So any invalid request with a schema is
 * retried once with the schema in the prompt. If the retry succeeds, later requests use that form directly.
 */
export function withSchemaFallback(model: Model, onRejected?: (rejection: SchemaRejection) => void): Model {
  const rejectedSchemas = new Set<string>();

  /** Returns the error, instead of throwing it, if the schema can be its cause and nothing was billed. */
  async function tryCallModel(call: ModelCall): Promise<ModelResponse | ModelError> {
    const sentAt = Date.now();
    let hasStarted = false;
    const onStart = (usage: Usage): void => {
      hasStarted = true;
      call.onStart?.(usage);
    };
    return model({ ...call, onStart }).catch((error: unknown) => {
      if (!(error instanceof ModelError) || hasStarted) throw error;
      const isCompilationTimeout =
        error.code === "overload" && Date.now() - sentAt >= SCHEMA_COMPILATION_TIMEOUT_MS;
      if (error.code === "invalid_request" || isCompilationTimeout) return error;
      throw error;
    });
  }

  return async (call) => {
    const { request } = call;
    if (!request.output_config?.format) return model(call);
    const schemaKey = JSON.stringify([request.model, request.output_config.format]);
    const promptCall = { ...call, request: withSchemaInPrompt(request) };

    if (rejectedSchemas.has(schemaKey)) {
      if (request.messages.length === 1) return model(promptCall);
      // Thinking is signed against the system text, so a conversation must keep the form in which it began.
      const responseOrError = await tryCallModel(promptCall);
      return responseOrError instanceof ModelError ? model(call) : responseOrError;
    }
    const responseOrError = await tryCallModel(call);
    if (!(responseOrError instanceof ModelError)) return responseOrError;
    const onStart = (usage: Usage): void => {
      if (!rejectedSchemas.has(schemaKey))
        onRejected?.({ model: request.model, reason: responseOrError.message });
      rejectedSchemas.add(schemaKey);
      call.onStart?.(usage);
    };
    return model({ ...promptCall, onStart });
  };
}

export function describeSchemaRejection({ model, reason }: SchemaRejection): string {
  return `${model} rejected the output schema, so the schema is sent in the prompt. The error was: ${reason}`;
}
