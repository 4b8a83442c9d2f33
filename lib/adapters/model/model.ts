import type Anthropic from "@anthropic-ai/sdk";

export type ModelRequest = Pick<
  Anthropic.MessageCreateParams,
  "model" | "max_tokens" | "system" | "tools" | "tool_choice" | "messages" | "output_config"
>;

/** Token counts. `input` excludes cache reads and cache writes. */
export type Usage = { input: number; output: number; cacheRead: number; cacheWrite: number };

/** `isEstimate` is set if the provider reports token counts only at the end of a response. */
export type StartUsage = Usage & { isEstimate?: true };

export type ModelResponse = {
  /** The content blocks. Resend them unchanged as the assistant turn, because thinking blocks are signed. */
  content: Anthropic.ContentBlock[];
  stopReason: string | null;
  usage: Usage;
  /** The provider's category for the stop reason `refusal`, such as `cyber`. */
  refusalCategory?: string;
};

/** `isFallback` is set in a conversation that restarted on `fallback_model`. */
export type CallId = {
  part: number;
  role: string;
  task: string;
  attempt: number;
  turn: number;
  isFallback?: true;
};

export type ModelCall = {
  id: CallId;
  request: ModelRequest;
  signal: AbortSignal;
  /** An upper bound on the input tokens, from reported counts. Read when the cost is reserved. Null if unknown. */
  getMaxInputTokens?: () => number | null;
  /** The first call that this role makes if it restarts on `fallback_model`. */
  fallbackCall?: Pick<ModelCall, "id" | "request">;
  /** The amount of each budget, in micro-dollars, that is reserved for later stages. */
  laterStageReserve?: number;
  /** The number of transient failures of this call so far, which determines the next backoff. */
  retryCount?: number;
  /** Called once, when the response has begun and other calls can read what this one cached. */
  onStart?: (usage: StartUsage) => void;
  /** Called if a response is interrupted or aborted after it started. `usage.output` is an estimate. */
  onInterrupted?: (usage: Usage) => void;
};

/** Rejects with a `ModelError`, or with the signal's reason after an abort. */
export type Model = (call: ModelCall) => Promise<ModelResponse>;

/** `transient`: retry soon. `quota`: wait until `retryAt`. `fatal`: the configuration or the request must change. */
export type ModelErrorKind = "transient" | "quota" | "fatal";

/** Error causes that are handled specially. `invalid_request` is a rejection with no identified cause. */
export type ModelErrorCode = "rate_limit" | "overload" | "invalid_request";

/** The setting that the provider's status or error code identifies as the cause. */
export type ModelSetting = "credential" | "baseUrl" | "model";

type ModelErrorOptions = {
  code?: ModelErrorCode;
  setting?: ModelSetting;
  retryAt?: Date | null;
  cause?: unknown;
};

export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly kind: ModelErrorKind;
  readonly code: ModelErrorCode | undefined;
  readonly setting: ModelSetting | undefined;
  readonly retryAt: Date | null;

  constructor(kind: ModelErrorKind, message: string, options: ModelErrorOptions = {}) {
    super(message, options);
    this.kind = kind;
    this.code = options.code;
    this.setting = options.setting;
    this.retryAt = options.retryAt ?? null;
  }
}
