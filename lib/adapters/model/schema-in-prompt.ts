import type { ModelRequest } from "./model.ts";

export function describeSchema(schema: object): string {
  return `Give your final answer as one JSON object that fits this JSON Schema, with nothing around it:\n${JSON.stringify(schema)}`;
}

/** Moves the output schema from `output_config` into the system prompt. Responses are validated locally either way. */
export function withSchemaInPrompt({ output_config, system = [], ...request }: ModelRequest): ModelRequest {
  const { format, ...remainingOutputConfig } = output_config ?? {};
  const blocks = typeof system === "string" ? [{ type: "text" as const, text: system }] : system;
  return {
    ...request,
    // The schema is the first block, so that it is part of the cached prefix.
    system: [{ type: "text", text: describeSchema(format?.schema ?? {}) }, ...blocks],
    ...(Object.keys(remainingOutputConfig).length > 0 && { output_config: remainingOutputConfig }),
  };
}
