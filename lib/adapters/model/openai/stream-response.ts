import type OpenAI from "openai";
import { APIConnectionTimeoutError } from "openai";
import { estimateInputUsage, estimateOutputTokens } from "#/lib/adapters/model/estimate-usage.ts";
import { type ModelCall, ModelError, type ModelResponse, type Usage } from "#/lib/adapters/model/model.ts";
import { appendChunk, createChatOutput, toContentBlocks, toModelResponse, toUsage } from "./chat-output.ts";
import type { ChatRequest } from "./chat-request.ts";

/** An upper bound on any tokenizer's characters per token for code, after repeated characters are collapsed. */
const MAX_CHARACTERS_PER_TOKEN = 8;
/** A lower bound on context window sizes. A reported input token count below it is treated as unreliable. */
const MIN_CONTEXT_TOKENS = 1_024;

/** The API reports usage only in its last chunk, so the usage of an unfinished response is estimated. */
export async function streamChatResponse(
  client: OpenAI,
  chatRequest: ChatRequest,
  { request, signal, onStart, onInterrupted }: ModelCall,
): Promise<ModelResponse> {
  const chunks = await client.chat.completions.create(chatRequest, { signal });
  const startedAt = Date.now();
  const output = createChatOutput();
  const getUsage = (): Usage => {
    if (output.usage) return toUsage(output.usage);
    const outputTokens = estimateOutputTokens(
      toContentBlocks(output),
      Date.now() - startedAt,
      request.max_tokens,
    );
    return { ...estimateInputUsage(request), output: outputTokens };
  };

  // The SDK has no idle timeout, and ends the iteration without an error when it is aborted.
  let isTimedOut = false;
  using idleTimer = setTimeout(() => {
    isTimedOut = true;
    chunks.controller.abort();
  }, client.timeout);
  try {
    let hasStarted = false;
    for await (const chunk of chunks) {
      idleTimer.refresh();
      if (!hasStarted) onStart?.({ ...estimateInputUsage(request), isEstimate: true });
      hasStarted = true;
      appendChunk(output, chunk);
    }
    if (!output.finishReason)
      throw isTimedOut
        ? new APIConnectionTimeoutError()
        : new Error(`The response stream of ${request.model} ended without a finish_reason.`);
    if (output.usage) assertPromptNotTruncated(chatRequest, output.usage.prompt_tokens);
    return toModelResponse(output, getUsage());
  } catch (error) {
    onInterrupted?.(getUsage());
    throw error;
  }
}

/** Ollama truncates a prompt that exceeds its context length, and reports no error. */
function assertPromptNotTruncated({ model, messages }: ChatRequest, inputTokenCount: number): void {
  const characterCount = JSON.stringify(messages).replace(/(.)\1+/g, "$1").length;
  const minTokenCount = Math.floor(characterCount / MAX_CHARACTERS_PER_TOKEN);
  if (inputTokenCount < MIN_CONTEXT_TOKENS || inputTokenCount >= minTokenCount) return;
  throw new ModelError(
    "fatal",
    `The server read only ${inputTokenCount} tokens of a prompt that has at least ${minTokenCount}. ` +
      `Raise its context length for ${model}.`,
  );
}
