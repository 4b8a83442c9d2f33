import { generateId } from "#/test/fakes/model/completion.ts";
import { type ErrorResponse, Responder } from "#/test/fakes/model/responder.ts";

const FINISH_REASON_BY_STOP_REASON = {
  end_turn: "stop",
  tool_use: "tool_calls",
  max_tokens: "length",
  refusal: "content_filter",
};

/** Writes each Messages event as the Chat Completions chunks that correspond to it. */
export class ChatResponder extends Responder {
  readonly #id = generateId("chatcmpl");
  #message;
  #toolCallIndex = -1;

  protected override encodeEvent(type: string, { message, content_block, delta, usage, error }): string {
    switch (type) {
      case "message_start":
        this.#message = message;
        return this.#encodeDelta({ role: "assistant", content: "" });
      case "content_block_start": {
        if (content_block.type !== "tool_use") return "";
        this.#toolCallIndex += 1;
        const { id, name } = content_block;
        return this.#encodeToolCall({ id, type: "function", function: { name, arguments: "" } });
      }
      case "content_block_delta":
        return delta.type === "text_delta"
          ? this.#encodeDelta({ content: delta.text })
          : this.#encodeToolCall({ function: { arguments: delta.partial_json } });
      case "message_delta":
        return (
          this.#encodeDelta({}, FINISH_REASON_BY_STOP_REASON[delta.stop_reason] ?? delta.stop_reason) +
          this.#encodeChunk([], toChatUsage({ ...this.#message.usage, ...usage }))
        );
      case "message_stop":
        return "data: [DONE]\n\n";
      case "error":
        return `data: ${JSON.stringify({ error: { message: error.message, type: "server_error" } })}\n\n`;
      default:
        return "";
    }
  }

  protected override sendHttpError({ status, type, message }: ErrorResponse): void {
    const errorType = status >= 500 ? "server_error" : "invalid_request_error";
    const code = type === "rate_limit_error" ? "rate_limit_exceeded" : type;
    const param = type === "unsupported_parameter" ? message?.split(" ")[0] : null;
    this.sendJson(status === 529 ? 503 : status, { error: { message, type: errorType, code, param } });
  }

  #encodeToolCall(fields: object): string {
    return this.#encodeDelta({ tool_calls: [{ index: this.#toolCallIndex, ...fields }] });
  }

  #encodeDelta(delta: object, finish_reason: string | null = null): string {
    return this.#encodeChunk([{ index: 0, delta, finish_reason }], null);
  }

  #encodeChunk(choices: object[], usage: object | null): string {
    const chunk = { id: this.#id, object: "chat.completion.chunk", created: 0, model: this.#message.model };
    return `data: ${JSON.stringify({ ...chunk, choices, usage })}\n\n`;
  }
}

function toChatUsage({ input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens }) {
  const prompt_tokens = input_tokens + cache_read_input_tokens + cache_creation_input_tokens;
  return {
    prompt_tokens,
    completion_tokens: output_tokens,
    total_tokens: prompt_tokens + output_tokens,
    prompt_tokens_details: {
      cached_tokens: cache_read_input_tokens,
      cache_write_tokens: cache_creation_input_tokens,
    },
  };
}
