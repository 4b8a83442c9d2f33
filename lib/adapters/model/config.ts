import { ModelError } from "./model.ts";

export const PROVIDERS = ["anthropic", "bedrock", "vertex", "foundry", "openai"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Without `baseUrl`, the provider's public endpoint is used. Header values are treated as secrets. */
export type ProviderEndpoint = { baseUrl?: string; headers?: Record<string, string> };

export type AnthropicEndpoint = ProviderEndpoint & { workspaceId?: string };

export type AnthropicConfig = AnthropicEndpoint & { provider: "anthropic"; apiKey: string };

/** The credential is `apiKey`, or else `accessKey`, or else the AWS SDK's default credential chain. */
export type BedrockConfig = ProviderEndpoint & {
  provider: "bedrock";
  region: string;
  /** `invoke`, the default, is the InvokeModel API. `mantle` is Bedrock's Messages API. */
  api?: "invoke" | "mantle";
  apiKey?: string;
  accessKey?: { id: string; secret: string; sessionToken?: string };
};

/** `credentialsJson` is the content of a credentials file. The default is Application Default Credentials. */
export type VertexConfig = ProviderEndpoint & {
  provider: "vertex";
  region: string;
  projectId: string;
  credentialsJson?: string;
};

export type FoundryConfig = ProviderEndpoint & { provider: "foundry"; apiKey: string; baseUrl: string };

/** A server at `baseUrl` may need no `apiKey`. */
export type OpenAiConfig = ProviderEndpoint & {
  provider: "openai";
  apiKey?: string;
  organizationId?: string;
  projectId?: string;
};

export type ModelConfig = AnthropicConfig | BedrockConfig | VertexConfig | FoundryConfig | OpenAiConfig;

/** The names that messages use for a provider, its credential and the variables that set the credential. */
export const PROVIDER_LABELS: Record<Provider, { name: string; credential: string; variables: string }> = {
  anthropic: { name: "Anthropic", credential: "Anthropic API key", variables: "ANTHROPIC_API_KEY" },
  bedrock: {
    name: "Amazon Bedrock",
    credential: "AWS credential",
    variables: "AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, or AWS_ACCESS_KEY_ID with AWS_SECRET_ACCESS_KEY",
  },
  vertex: {
    name: "Google Vertex",
    credential: "Google credential",
    variables: "GOOGLE_APPLICATION_CREDENTIALS",
  },
  foundry: {
    name: "Microsoft Foundry",
    credential: "Foundry API key",
    variables: "ANTHROPIC_FOUNDRY_API_KEY",
  },
  openai: { name: "OpenAI-compatible", credential: "OpenAI API key", variables: "OPENAI_API_KEY" },
};

/** A region or a resource name becomes part of a host name. */
export const HOST_LABEL_PATTERN = /^[a-z\d][a-z\d-]*$/i;

/** Masking a shorter header value, such as a flag or a team name, would also mask ordinary words. */
const MIN_HEADER_SECRET_LENGTH = 8;

export function listModelSecrets(config: ModelConfig): string[] {
  const headerSecrets = Object.values(config.headers ?? {})
    .flatMap((value) => [value, value.replace(/^(Bearer|Basic) +/i, "")])
    .filter((value) => value.length >= MIN_HEADER_SECRET_LENGTH);
  const credential = getCredential(config);
  const accessKey = config.provider === "bedrock" ? config.accessKey : undefined;
  return [credential, accessKey?.secret, accessKey?.sessionToken, ...headerSecrets].flatMap(
    (secret) => secret?.trim() || [],
  );
}

export function describeMissingCredential(provider: Provider): string {
  const { credential, variables } = PROVIDER_LABELS[provider];
  return `No ${credential} was found. Set ${variables}.`;
}

export function createMissingCredentialError(provider: Provider): ModelError {
  return new ModelError("fatal", describeMissingCredential(provider), { setting: "credential" });
}

/**
 * Throws if the key, region or base URL in `config` is invalid. The SDKs would report that as a retryable connection
 * error. The messages omit the value, which can contain a credential.
 */
export function validateModelConfig(config: ModelConfig): void {
  const { provider, baseUrl } = config;
  const apiKey = config.provider === "vertex" ? "" : (config.apiKey?.trim() ?? "");
  const requiresKey =
    provider === "anthropic" || provider === "foundry" || (provider === "openai" && !baseUrl);
  if (requiresKey && !apiKey) throw createMissingCredentialError(provider);
  if (/[^!-~]/.test(apiKey)) {
    throw new ModelError(
      "fatal",
      `The ${PROVIDER_LABELS[provider].credential} contains a space or a character outside printable ASCII. Copy it again.`,
    );
  }
  if ("region" in config && !HOST_LABEL_PATTERN.test(config.region))
    throw new ModelError("fatal", "The region must contain only letters, digits and hyphens. Correct it.");
  if (!baseUrl && provider !== "foundry") return;
  const url = URL.parse(baseUrl ?? "");
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ModelError(
      "fatal",
      "The model service's base URL is not an http or https URL without a user name and password. Correct it.",
    );
  }
}

/** Returns the provider's API key, or the service account's JSON for Vertex AI. */
export function getCredential(config: ModelConfig): string | undefined {
  return config.provider === "vertex" ? config.credentialsJson : config.apiKey;
}
