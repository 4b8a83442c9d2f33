import type * as z from "zod";
import type { Model, ModelResponse } from "#/lib/adapters/model/model.ts";
import { EFFORT_SETTINGS_BY_LEVEL } from "#/lib/domain/policy/effort.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { FIXER_PROMPT } from "#/lib/engine/fixer/prompt.ts";
import { FIXER_RESPONSE_SCHEMAS, FIXER_SCHEMA } from "#/lib/engine/fixer/response-schemas.ts";
import { buildSystemPrompt } from "#/lib/engine/panel/prompts/system.ts";
import { OUTPUT_SCHEMA, RESPONSE_SCHEMAS } from "#/lib/engine/panel/response-schemas.ts";
import { parseModelResponse } from "./parse-response.ts";
import { buildRequest, type ConversationTurn, createTextBlock, type SharedPrefix } from "./request.ts";
import { createCodeTools } from "./tools.ts";

export const LIVE_CHECK_TARGETS = ["panel", "fixer"] as const;
export type LiveCheckTarget = (typeof LIVE_CHECK_TARGETS)[number];

export type LiveCheckResult = {
  toolCallStatus: "works" | "missing" | "result_ignored";
  /** The schema validation error of the last response, or null if it is valid. */
  outputError: string | null;
  /** The number of tokens that the second call read from the cache. Null if there was no second call. */
  cachedTokenCount: number | null;
};

const FILE_PATH = "check.txt";
const FILE_CONTENT = "tribunal-7f3a91";
const PROMPT_DOCUMENT = "This is a connection test. There is no change to review.";

const ANSWER_INSTRUCTIONS_BY_TARGET = {
  panel: 'answer with kind "review", every list empty, and the file\'s content as walkthrough',
  fixer: 'answer with kind "inspection", both flags true, and the file\'s content as reason',
};

type LiveCheckOptions = Pick<Policy, "effort"> & { modelName: string; target: LiveCheckTarget };

/** Makes at most two calls, with the system prompt, tools and output schema of `target`. It does not retry. */
export async function runLiveCheck(model: Model, options: LiveCheckOptions): Promise<LiveCheckResult> {
  const { target } = options;
  const prefix = buildPrefix(options);
  const schema: z.ZodType = target === "panel" ? RESPONSE_SCHEMAS.review : FIXER_RESPONSE_SCHEMAS.inspection;
  const instructions = `Call read_file once, with path "${FILE_PATH}". Then ${ANSWER_INSTRUCTIONS_BY_TARGET[target]}.`;
  const turns: ConversationTurn[] = [{ role: "user", content: [createTextBlock(instructions)] }];
  const callModel = (turn: number): Promise<ModelResponse> =>
    model({
      id: { part: 0, role: "probe", task: target, attempt: 1, turn },
      request: buildRequest(prefix, turns),
      signal: new AbortController().signal,
    });

  const firstResponse = await callModel(1);
  const firstResult = parseModelResponse(firstResponse, schema);
  if (firstResult.kind !== "tool-calls") {
    const outputError = firstResult.kind === "unusable" ? firstResult.reason : null;
    return { toolCallStatus: "missing", outputError, cachedTokenCount: null };
  }
  turns.push(
    { role: "assistant", content: firstResponse.content },
    {
      role: "user",
      content: firstResult.calls.map(({ id }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: FILE_CONTENT,
      })),
    },
  );

  const secondResponse = await callModel(2);
  const secondResult = parseModelResponse(secondResponse, schema);
  const cachedTokenCount = secondResponse.usage.cacheRead;
  if (secondResult.kind === "tool-calls") {
    const outputError = "The model made another tool call instead of answering.";
    return { toolCallStatus: "result_ignored", outputError, cachedTokenCount };
  }
  return {
    toolCallStatus: JSON.stringify(secondResponse.content).includes(FILE_CONTENT)
      ? "works"
      : "result_ignored",
    outputError: secondResult.kind === "unusable" ? secondResult.reason : null,
    cachedTokenCount,
  };
}

function buildPrefix({ modelName, target, effort }: LiveCheckOptions): SharedPrefix {
  const { thinkingLevel, toolTurns } = EFFORT_SETTINGS_BY_LEVEL[effort];
  return {
    model: modelName,
    effort: thinkingLevel,
    system: target === "panel" ? buildSystemPrompt(toolTurns) : FIXER_PROMPT,
    // Only the tools' declarations are sent. No tool runs, so none reads the repository.
    tools: createCodeTools({} as MaskedRepository),
    outputSchema: target === "panel" ? OUTPUT_SCHEMA : FIXER_SCHEMA,
    documents: [PROMPT_DOCUMENT],
  };
}
