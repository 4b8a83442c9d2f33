import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "#/lib/adapters/model/model.ts";
import type { PromptCache } from "./cache.ts";
import { composeCompletion } from "./completion.ts";
import { getModelCapabilities } from "./models.ts";
import { buildPromptLayout } from "./prompt.ts";
import { type ModelScript, type ScriptedReply, validateReply } from "./reply.ts";
import type { MessagesRequest } from "./request.ts";
import { checkRequest } from "./request-rules.ts";
import type { Responder } from "./responder.ts";
import type { ThinkingSigner } from "./thinking.ts";

const GRAMMAR_TOO_LARGE_MESSAGE = "The compiled grammar is too large, which would cause performance issues.";

/** An accepted request. It is recorded on arrival and updated while the response is sent. */
export type RecordedCall = {
  request: MessagesRequest;
  reply: ScriptedReply | null;
  /** Token usage. All counts are zero until the response starts, so an HTTP error is not billed. */
  usage: Usage;
  startedAt: number;
  endedAt: number | null;
  /** Whether the client disconnected before the response ended. */
  isAborted: boolean;
};

export type ServiceState = {
  script: ModelScript;
  calls: RecordedCall[];
  cache: PromptCache;
  signer: ThinkingSigner;
  firstTokenMs: number;
  schemaRejectionMessage?: string;
  rejectsOutputSchemas: boolean;
  rejectedSchemaRequests: MessagesRequest[];
};

/** Validates `request`, and sends the reply of `service.script` through `responder`. */
export async function handleMessagesRequest(
  request: MessagesRequest,
  responder: Responder,
  service: ServiceState,
): Promise<void> {
  const { signal } = responder;
  const prompt = buildPromptLayout(request);
  checkRequest(request, prompt);
  if (request.output_config?.format && service.rejectsOutputSchemas) {
    service.rejectedSchemaRequests.push(request);
    return responder.sendError({
      status: 400,
      type: "invalid_request_error",
      message: service.schemaRejectionMessage ?? GRAMMAR_TOO_LARGE_MESSAGE,
    });
  }
  service.signer.verifySignatures(prompt);

  const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const call: RecordedCall = {
    request,
    reply: null,
    usage,
    startedAt: Date.now(),
    endedAt: null,
    isAborted: false,
  };
  service.calls.push(call);
  signal.addEventListener("abort", () => {
    call.isAborted = call.endedAt === null;
    call.endedAt ??= Date.now();
  });

  const cacheLookup = service.cache.lookUp(request, prompt, call.startedAt);
  let beginPromise: Promise<void> | undefined;
  const beginResponse = (): Promise<void> => {
    beginPromise ??= sleep(service.firstTokenMs, null, { signal }).then(() => {
      cacheLookup.publishEntries();
      responder.beginResponse(request, Object.assign(usage, cacheLookup.usage));
    });
    return beginPromise;
  };

  try {
    const reply = validateReply(await service.script(request, { beginResponse, signal }), request);
    call.reply = reply;
    if ("error" in reply) return responder.sendError(reply.error);

    await beginResponse();
    if ("streamError" in reply) return responder.sendError({ status: 500, type: reply.streamError });
    if ("cutStream" in reply) return responder.closeConnection(reply.after);
    if ("hang" in reply) {
      responder.stopPings();
      if (!signal.aborted) await once(signal, "abort");
      return;
    }
    const createThinkingBlock = getModelCapabilities(request.model).isAdaptive
      ? (tokenCount: number) => service.signer.createThinkingBlock(prompt, tokenCount)
      : null;
    const completion = composeCompletion(reply, request.max_tokens, createThinkingBlock);
    await responder.sendCompletion(request, usage, completion);
    usage.output = completion.outputTokens;
  } finally {
    call.endedAt ??= Date.now();
  }
}
