import * as z from "zod";
import { toModelSchema } from "./json-schema.ts";

/** An invalid tool call. The message is sent to the model so that it can correct the call. */
export class ToolError extends Error {}

export type Tool = {
  name: string;
  description: string;
  inputSchema: { type: "object" };
  run(input: unknown): Promise<string>;
};

export function defineTool<Input>(tool: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  run(input: Input): Promise<string>;
}): Tool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: toModelSchema(tool.input),
    run: async (input) => {
      const parseResult = tool.input.safeParse(input);
      if (!parseResult.success) throw new ToolError(z.prettifyError(parseResult.error));
      return tool.run(parseResult.data);
    },
  };
}
