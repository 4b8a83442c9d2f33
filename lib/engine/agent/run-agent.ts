import type Anthropic from "@anthropic-ai/sdk";
import type * as z from "zod";
import type { CallId, Model, ModelCall } from "#/lib/adapters/model/model.ts";
import { describeSchema } from "#/lib/adapters/model/schema-in-prompt.ts";
import type { ModelPolicy } from "#/lib/domain/policy/role-models.ts";
import { AgentError, RefusalError } from "./failure.ts";
import { createInputBound } from "./input-bound.ts";
import { parseModelResponse } from "./parse-response.ts";
import { buildRequest, type ConversationTurn, createTextBlock, type SharedPrefix } from "./request.ts";
import { callModelWithRetry } from "./retry.ts";
import { type Tool, ToolError } from "./tool.ts";

export type AgentTask<Value> = {
  id: Omit<CallId, "attempt" | "turn">;
  instructions: string;
  schema: z.ZodType<Value>;
  /** Returns the errors to send back for correction. The last response is accepted even if errors remain. */
  validateOutput(value: Value): Promise<string[]>;
};

export type Agent = {
  model: Model;
  prefix: SharedPrefix;
  signal: AbortSignal;
  maxToolTurns: number;
  /** Selects each stage's model. Without it, every stage uses `prefix.model` and has no fallback. */
  policy?: ModelPolicy;
};

const AGENT_LIMITS = { turnCountAfterTools: 6, attemptCount: 3, correctionCount: 2, timeoutMinutes: 20 };
const TOOL_TURN_LIMIT_MESSAGE = "You have used all your tool turns. Give your answer now.";

export async function runAgent<Value>(agent: Agent, agentTask: AgentTask<Value>): Promise<Value> {
  // `AbortSignal.timeout` cannot be cancelled, so it would retain its timer and signals for the whole timeout.
  const timeoutController = new AbortController();
  using timer = setTimeout(() => timeoutController.abort(), AGENT_LIMITS.timeoutMinutes * 60_000).unref();
  try {
    return await runAgentLoop(
      { ...agent, signal: AbortSignal.any([agent.signal, timeoutController.signal]) },
      agentTask,
      // Rate limit backoff has a separate limit, so it resets the timeout.
      () => timer.refresh(),
    );
  } catch (error) {
    agent.signal.throwIfAborted();
    throw timeoutController.signal.aborted
      ? new AgentError(`The model did not answer within ${AGENT_LIMITS.timeoutMinutes} minutes.`)
      : error;
  }
}

/** Returns the id and request of the first call that `runAgent` makes. */
export function buildFirstCall(
  prefix: SharedPrefix,
  { id, instructions }: Pick<AgentTask<unknown>, "id" | "instructions">,
): Pick<ModelCall, "id" | "request"> {
  return {
    id: { ...id, attempt: 1, turn: 1 },
    request: buildRequest(prefix, [createUserTurn(instructions)]),
  };
}

function createUserTurn(text: string): ConversationTurn {
  return { role: "user", content: [createTextBlock(text)] };
}

async function runAgentLoop<Value>(
  { model, prefix, signal, maxToolTurns }: Agent,
  agentTask: AgentTask<Value>,
  onThrottled: () => void,
): Promise<Value> {
  let latestTurn = createUserTurn(agentTask.instructions);
  const turns = [latestTurn];
  const maxTurns = maxToolTurns + AGENT_LIMITS.turnCountAfterTools;
  let attempt = 1;
  let correctionCount = 0;
  const inputBound = createInputBound(prefix);

  for (let turn = 1; turn <= maxTurns; turn += 1) {
    const id = { ...agentTask.id, attempt, turn };
    const call = {
      id,
      request: buildRequest(prefix, turns),
      signal,
      getMaxInputTokens: () => inputBound.getMaxTokens(latestTurn),
      onStart: turn === 1 ? inputBound.recordPrefixUsage : undefined,
    };
    const response = await callModelWithRetry(model, call, onThrottled);
    if (response.stopReason === "refusal") throw new RefusalError(response.refusalCategory);
    inputBound.recordResponseUsage(response.usage);
    const parseResult = parseModelResponse(response, agentTask.schema);

    if (parseResult.kind === "unusable") {
      if (attempt === AGENT_LIMITS.attemptCount) throw new AgentError(parseResult.reason);
      attempt += 1;
      // A complete response in the wrong format may come from a server that never passed the schema to the model.
      const schemaHint = response.stopReason === "end_turn" ? ` ${describeSchema(prefix.outputSchema)}` : "";
      latestTurn.content.push(
        createTextBlock(
          `Your last try was discarded. ${parseResult.reason} Answer again, briefly.${schemaHint}`,
        ),
      );
      continue;
    }
    turns.push({ role: "assistant", content: response.content });

    if (parseResult.kind === "tool-calls") {
      const tools = turn <= maxToolTurns ? prefix.tools : null;
      latestTurn = {
        role: "user",
        content: await Promise.all(parseResult.calls.map((call) => runTool(tools, call))),
      };
      // Without this notice, the model would make another billed call, whose tool calls would be rejected.
      if (turn === maxToolTurns) latestTurn.content.push(createTextBlock(TOOL_TURN_LIMIT_MESSAGE));
    } else {
      const validationErrors = await agentTask.validateOutput(parseResult.value);
      if (validationErrors.length === 0 || correctionCount === AGENT_LIMITS.correctionCount)
        return parseResult.value;
      correctionCount += 1;
      const correction = `Put these right, then give your whole answer again:\n- ${validationErrors.join("\n- ")}`;
      latestTurn = createUserTurn(correction);
    }
    turns.push(latestTurn);
  }
  throw new AgentError(`The model did not answer within ${maxTurns} turns.`);
}

/** `tools` is null after the last tool turn. The request still declares them, to preserve the prompt cache. */
async function runTool(
  tools: Tool[] | null,
  call: Anthropic.ToolUseBlock,
): Promise<Anthropic.ToolResultBlockParam> {
  const resultBlock = { type: "tool_result", tool_use_id: call.id } as const;
  try {
    if (!tools) throw new ToolError(TOOL_TURN_LIMIT_MESSAGE);
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) throw new ToolError(`There is no tool named ${call.name}.`);
    return { ...resultBlock, content: (await tool.run(call.input)).toWellFormed() };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { ...resultBlock, content: error.message, is_error: true };
  }
}
