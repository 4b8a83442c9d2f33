import { parseRetryAfterMs } from "#/lib/concurrency/backoff.ts";
import { describeMissingCredential, type ModelConfig, PROVIDER_LABELS } from "./config.ts";
import type { ProviderFailure } from "./connection.ts";
import { findErrorHint, findFailedSetting, getInvalidRequestHint } from "./error-hints.ts";
import { ModelError, type ModelErrorCode, type ModelErrorKind } from "./model.ts";

type FailureContext = { config: ModelConfig; model: string; secrets: string[] };
type FailureClassification = { kind: ModelErrorKind; code?: ModelErrorCode; hint: string; waitMs?: number };

const MAX_TRANSIENT_WAIT_MS = 300_000;
/** A user can raise a limit at any time, so even the monthly limit is retried at this interval. */
const MAX_QUOTA_WAIT_MS = 3_600_000;
const MAX_DETAIL_CHARACTERS = 300;

/** 424 is Bedrock's `ModelErrorException`. */
const TRANSIENT_STATUSES = [408, 409, 424];
const BILLING_CODE_PATTERN = /^(billing_error|insufficient_quota)$|spend_limit_reached$/;

const HINTS_BY_TRANSPORT_FAILURE = {
  timeout: "The request to the model service timed out.",
  connection: "The model service could not be reached.",
  stream: "The model's response stream was interrupted.",
};

/** Returns a `ModelError` whose one-line message includes a hint. `context.secrets` are redacted from the message. */
export function classifyFailure(failure: ProviderFailure, context: FailureContext): ModelError {
  const { kind, code, hint, waitMs } = getClassification(failure, context);
  const detail = context.secrets
    .reduce((text, secret) => text.replaceAll(secret, "[key]"), failure.detail)
    .replace(/\s+/g, " ")
    .slice(0, MAX_DETAIL_CHARACTERS);
  const maxWaitMs = kind === "quota" ? MAX_QUOTA_WAIT_MS : MAX_TRANSIENT_WAIT_MS;
  const retryAt = waitMs === undefined ? null : new Date(Date.now() + Math.min(waitMs, maxWaitMs));
  return new ModelError(kind, `${hint} (${detail})`, {
    code,
    retryAt,
    setting: findFailedSetting(failure),
  });
}

function getClassification(
  failure: ProviderFailure,
  { config, model }: FailureContext,
): FailureClassification {
  const { source, status = 0, headers } = failure;
  const { name } = PROVIDER_LABELS[config.provider];
  if (source === "missing_credential")
    return { kind: "fatal", hint: describeMissingCredential(config.provider) };
  if (source !== "response") return { kind: "transient", hint: HINTS_BY_TRANSPORT_FAILURE[source] };

  if (isBillingFailure(failure)) {
    const hint = `The ${name} account is out of credit or at a spending limit. Add credit or raise it.`;
    return { kind: "quota", hint, waitMs: MAX_QUOTA_WAIT_MS };
  }
  const waitMs = findRetryDelayMs(headers);
  if (status === 429 && waitMs !== undefined && waitMs > MAX_TRANSIENT_WAIT_MS)
    return { kind: "quota", hint: `The ${name} account has exceeded its rate limit.`, waitMs };
  if (status === 429)
    return {
      kind: "transient",
      code: "rate_limit",
      hint: "The model service rate-limited the request.",
      waitMs,
    };
  if (status >= 500 || TRANSIENT_STATUSES.includes(status)) {
    const code = status >= 500 ? "overload" : undefined;
    return {
      kind: "transient",
      code,
      hint: "The model service is overloaded or returned a server error.",
      waitMs,
    };
  }
  const suggestedFix = findErrorHint(failure, config.provider, model);
  if (suggestedFix) return { kind: "fatal", hint: suggestedFix };
  return { kind: "fatal", code: "invalid_request", hint: getInvalidRequestHint(config, model) };
}

/** OpenAI and Azure send `retry-after-ms`, which is more precise than `retry-after`. */
function findRetryDelayMs(headers: Headers | undefined): number | undefined {
  const delayMs = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  return delayMs >= 0 ? delayMs : parseRetryAfterMs(headers?.get("retry-after"));
}

/** Anthropic sends no code for a spend limit that the account set for itself, or for an empty balance. */
function isBillingFailure({ status, code, detail }: ProviderFailure): boolean {
  if (status === 402 || BILLING_CODE_PATTERN.test(code ?? "")) return true;
  return status === 400 && /usage limit|spend(ing)? limit|credit balance/i.test(detail);
}
