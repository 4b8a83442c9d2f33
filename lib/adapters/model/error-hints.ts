import { type ModelConfig, PROVIDER_LABELS, type Provider } from "./config.ts";
import type { ProviderFailure } from "./connection.ts";
import type { ModelSetting } from "./model.ts";

const HINTS_BY_CODE = new Map([
  [
    "inference_geo_required",
    "The workspace has no default inference region. Set one in the Anthropic Console.",
  ],
  ["api_key_scope_missing", "The API key lacks a scope that the request needs. Create a key that has it."],
  ["ip_not_in_allowed_range", "The organization's IP allowlist excludes this host. Add its address."],
  ["organization_on_hold", "The organization is on hold. Resolve that in the Anthropic Console."],
  ["workspace_policy_violation", "A policy of the workspace forbids the request. Check its settings."],
  ["ServiceQuotaExceededException", "The request exceeds a Bedrock service quota. Request an increase."],
]);

/** AWS reports an invalid credential with status 403. */
const INVALID_CREDENTIAL_CODES = [
  "UnrecognizedClientException",
  "InvalidSignatureException",
  "ExpiredTokenException",
];

/** Returns a hint for fixing a permanent HTTP error, or null if its status and code do not identify the cause. */
export function findErrorHint(failure: ProviderFailure, provider: Provider, model: string): string | null {
  const { status = 0, detail } = failure;
  const code = failure.code ?? "";
  const { credential, variables } = PROVIDER_LABELS[provider];
  const hint = HINTS_BY_CODE.get(code);
  if (hint) return hint;
  if (isCredentialRejected(failure))
    return `The ${credential} was refused. Set a valid key in the instance settings or in ${variables}.`;
  if (status === 403) return `The ${credential} may not use ${model}. Check its permissions.`;
  if (status === 404) return `The model ${model} was not found. Check its name and the base URL.`;
  if (status < 400) return "The model service sent a redirect, which is not followed. Correct the base URL.";
  // Anthropic sends no code for a prompt that exceeds the context window.
  if (status === 413 || code === "context_length_exceeded" || /prompt is too long/i.test(detail))
    return `The prompt is too long for ${model}. Split the change or choose a model with a larger window.`;
  return null;
}

function isCredentialRejected({ status, code }: ProviderFailure): boolean {
  return status === 401 || INVALID_CREDENTIAL_CODES.includes(code ?? "");
}

export function findFailedSetting(failure: ProviderFailure): ModelSetting | undefined {
  const { source, status = 0 } = failure;
  if (source === "missing_credential" || isCredentialRejected(failure)) return "credential";
  if (source === "connection" || (status >= 300 && status < 400)) return "baseUrl";
  return status === 404 ? "model" : undefined;
}

/** The rejection of a request that lacks a workspace id has no code, so every such rejection mentions the setting. */
export function getInvalidRequestHint(config: ModelConfig, model: string): string {
  const hint = `The model service refused the request. Check that it supports ${model} with these settings.`;
  const mayNeedWorkspace = config.provider === "anthropic" && !config.workspaceId;
  return mayNeedWorkspace ? `${hint} A key that spans workspaces needs ANTHROPIC_WORKSPACE_ID.` : hint;
}
