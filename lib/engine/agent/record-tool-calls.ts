import type { Model } from "#/lib/adapters/model/model.ts";
import type { StageContext } from "./stage.ts";

/** A recorded tool call. Its result is not stored, because tools are deterministic and can be replayed. */
export type ToolCall = { name: string; input: unknown };

/** Returns a copy of `context` whose model appends each tool call to `toolCalls`, in replayed responses too. */
export function recordToolCalls<Context extends StageContext>(
  context: Context,
  toolCalls: ToolCall[],
): Context {
  const recordingModel: Model = async (call) => {
    const response = await context.agent.model(call);
    for (const block of response.content)
      if (block.type === "tool_use") toolCalls.push({ name: block.name, input: block.input });
    return response;
  };
  return { ...context, agent: { ...context.agent, model: recordingModel } };
}
