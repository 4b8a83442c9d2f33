import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "#/lib/adapters/model/model.ts";
import { type Completion, generateId } from "./completion.ts";
import { estimateTokenCount } from "./prompt.ts";
import { sendJson } from "./providers/protocol.ts";
import type { ContentBlock, MessagesRequest } from "./request.ts";

const PING_INTERVAL_MS = 10_000;
const DELTA_PATTERN = /[\s\S]{1,200}/gu;

export type ErrorResponse = {
  status: number;
  type: string;
  message?: string;
  retryAfter?: number;
  details?: object;
};

/** Writes responses in the wire format of the Messages API, streaming or not. Subclasses encode it for other providers. */
export class Responder {
  /** Aborted when the connection closes. */
  readonly signal: AbortSignal;
  protected readonly streamContentType: string = "text/event-stream; charset=utf-8";
  #pingTimer?: NodeJS.Timeout;
  protected readonly response: ServerResponse;
  private readonly tokensPerSecond?: number;

  constructor(response: ServerResponse, tokensPerSecond?: number) {
    this.response = response;
    this.tokensPerSecond = tokensPerSecond;
    const closeController = new AbortController();
    this.signal = closeController.signal;
    response.setHeader("request-id", generateId("req"));
    response.on("close", () => {
      this.stopPings();
      closeController.abort();
    });
  }

  beginResponse(request: MessagesRequest, usage: Usage): void {
    if (!request.stream) return;
    this.response.writeHead(200, { "content-type": this.streamContentType });
    this.#sendEvent("message_start", { message: buildMessage(request, usage) });
    this.#sendEvent("ping");
    this.#pingTimer = setInterval(() => this.#sendEvent("ping"), PING_INTERVAL_MS);
  }

  async sendCompletion(
    request: MessagesRequest,
    usage: Usage,
    { content, stopReason, outputTokens }: Completion,
  ): Promise<void> {
    const stopFields = {
      stop_reason: stopReason,
      stop_sequence: null,
      stop_details:
        stopReason === "refusal" ? { type: "refusal", category: "cyber", explanation: null } : null,
    };
    if (!request.stream) {
      await this.#simulateLatency(outputTokens);
      this.sendJson(200, {
        ...buildMessage(request, { ...usage, output: outputTokens }),
        content,
        ...stopFields,
      });
      return;
    }
    for (const [index, block] of content.entries()) {
      const { startBlock, deltas } = splitIntoDeltas(block);
      this.#sendEvent("content_block_start", { index, content_block: startBlock });
      for (const delta of deltas) {
        await this.#simulateLatency(estimateTokenCount((delta.text ?? delta.partial_json ?? "").length));
        this.#sendEvent("content_block_delta", { index, delta });
      }
      this.#sendEvent("content_block_stop", { index });
    }
    this.#sendEvent("message_delta", { delta: stopFields, usage: { output_tokens: outputTokens } });
    this.#sendEvent("message_stop");
    this.response.end();
  }

  sendError({ status, type, message = type, retryAfter, details }: ErrorResponse): void {
    const error = { type, message, details };
    if (this.response.headersSent) {
      this.#sendEvent("error", { error });
      this.response.end();
      return;
    }
    if (retryAfter !== undefined) this.response.setHeader("retry-after", retryAfter);
    this.sendHttpError({ status, ...error });
  }

  /** Sends `text`, if given, and then closes the connection without ending the response. */
  closeConnection(text?: string): void {
    if (text) {
      this.#sendEvent("content_block_start", { index: 0, content_block: { type: "text", text: "" } });
      this.#sendEvent("content_block_delta", { index: 0, delta: { type: "text_delta", text } });
    }
    // Node buffers a response's writes until the next tick, so the socket is closed only after they are flushed.
    setImmediate(() => this.response.socket?.end());
  }

  stopPings(): void {
    clearInterval(this.#pingTimer);
  }

  async #simulateLatency(tokenCount: number): Promise<void> {
    if (this.tokensPerSecond)
      await sleep((tokenCount / this.tokensPerSecond) * 1000, null, { signal: this.signal });
  }

  #sendEvent(type: string, fields: object = {}): void {
    if (this.response.writableEnded) return;
    this.response.write(this.encodeEvent(type, fields));
  }

  protected encodeEvent(type: string, fields: object): string | Buffer {
    return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  }

  protected sendHttpError({ status, ...error }: ErrorResponse): void {
    this.sendJson(status, { type: "error", error, request_id: this.response.getHeader("request-id") });
  }

  protected sendJson(status: number, body: object): void {
    sendJson(this.response, status, body);
  }
}

function buildMessage({ model }: MessagesRequest, usage: Usage): object {
  return {
    id: generateId("msg"),
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
    },
  };
}

function splitIntoDeltas(block: ContentBlock): { startBlock: object; deltas: Record<string, string>[] } {
  const chunkText = (text: string): string[] => text.match(DELTA_PATTERN) ?? [];
  switch (block.type) {
    case "thinking":
      return {
        startBlock: { ...block, signature: "" },
        deltas: [{ type: "signature_delta", signature: block.signature }],
      };
    case "text":
      return {
        startBlock: { ...block, text: "" },
        deltas: chunkText(block.text).map((text) => ({ type: "text_delta", text })),
      };
    case "tool_use":
      return {
        startBlock: { ...block, input: {} },
        deltas: chunkText(JSON.stringify(block.input)).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      };
    default:
      throw new Error(`The model never sends a ${block.type} block`);
  }
}
