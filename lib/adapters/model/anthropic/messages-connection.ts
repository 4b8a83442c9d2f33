import type Anthropic from "@anthropic-ai/sdk";
import {
  type ClientOptions,
  type ProviderConnection,
  replaceDefaultHeaders,
} from "#/lib/adapters/model/connection.ts";
import { estimateInputUsage, estimateOutputTokens } from "#/lib/adapters/model/estimate-usage.ts";
import type { ModelCall, ModelResponse, Usage } from "#/lib/adapters/model/model.ts";
import { toMessagesFailure } from "./messages-failure.ts";

/** The interface shared by the Anthropic, Bedrock, Vertex and Foundry clients. */
type MessagesClient = { messages: Pick<Anthropic.Messages, "stream"> };

type MessagesOptions = ClientOptions & { streamIdleTimeout: number; webhookKey: null; openTelemetry: false };

/** Sets the options explicitly, because the SDK reads omitted options from the environment. */
export function buildMessagesOptions(options: ClientOptions): MessagesOptions {
  return { ...options, streamIdleTimeout: options.timeout, webhookKey: null, openTelemetry: false };
}

/** The SDK appends `/v1/messages`, and gateway URLs often already end in `/v1`. */
export function removeVersionSuffix(baseUrl: string): string {
  return baseUrl.replace(/(\/v1(\/messages)?)?\/*$/, "");
}

export function createMessagesConnection(
  client: MessagesClient,
  headers: Record<string, string> = {},
): ProviderConnection {
  replaceDefaultHeaders(client, headers);
  return {
    streamResponse: (call) => streamResponse(client, call),
    retrieveModel: null,
    toFailure: toMessagesFailure,
  };
}

async function streamResponse(
  client: MessagesClient,
  { request, signal, onStart, onInterrupted }: ModelCall,
): Promise<ModelResponse> {
  const stream = client.messages.stream(request, { signal });
  let partialMessage: Anthropic.Message | undefined;
  let startedAt: number | undefined;
  stream.on("connect", () => {
    startedAt = Date.now();
  });
  stream.on("streamEvent", (event, message) => {
    partialMessage = message;
    if (event.type === "message_start") onStart?.(getUsage(message));
  });

  try {
    const message = await stream.finalMessage();
    const refusalCategory = message.stop_details?.type === "refusal" && message.stop_details.category;
    return {
      content: removeBlankTextBlocks(message),
      stopReason: message.stop_reason,
      usage: getUsage(message),
      ...(refusalCategory && { refusalCategory }),
    };
  } catch (error) {
    // Bedrock can reject a request, unbilled, in the first event of a successful HTTP response.
    const isRejected = !partialMessage && toMessagesFailure(error).source === "response";
    if (startedAt !== undefined && !isRejected) {
      // When a connection drops, fetch discards the chunks not yet read, which can include `message_start`.
      const usage = partialMessage ? getUsage(partialMessage) : estimateInputUsage(request);
      const estimatedOutputTokens = estimateOutputTokens(
        partialMessage?.content ?? [],
        Date.now() - startedAt,
        request.max_tokens,
      );
      onInterrupted?.({ ...usage, output: Math.max(usage.output, estimatedOutputTokens) });
    }
    throw error;
  }
}

/** The service can return a blank text block, but rejects one in a request. */
function removeBlankTextBlocks(message: Anthropic.Message): Anthropic.ContentBlock[] {
  return structuredClone(message.content.filter((block) => block.type !== "text" || block.text.trim()));
}

/** Compatible servers omit the token counts that they do not track. */
function getUsage({ usage }: { usage?: Partial<Anthropic.Usage> }): Usage {
  return {
    input: usage?.input_tokens ?? 0,
    output: usage?.output_tokens ?? 0,
    cacheRead: usage?.cache_read_input_tokens ?? 0,
    cacheWrite: usage?.cache_creation_input_tokens ?? 0,
  };
}
