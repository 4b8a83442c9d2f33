import type { Instance } from "./use-instance.ts";

export type Provider = NonNullable<Instance["model"]["connection"]>["provider"];

export type ProviderField = {
  /** The path of the value in the request's `connection`. */
  name: string;
  label: string;
  type?: "secret" | "multiline-secret";
  hint?: string;
  placeholder?: string;
  isRequired?: boolean;
  /** Whether the field is in the collapsed "More options" section. */
  isAdvanced?: boolean;
};

const SECRET_HINT = "It is stored encrypted, and never shown again.";
const API_KEY_FIELD = { name: "apiKey", type: "secret", hint: SECRET_HINT } as const;
const GATEWAY_URL_FIELD = {
  name: "baseUrl",
  label: "Base URL",
  hint: "Only for a gateway.",
  isAdvanced: true,
};
const HEADERS_FIELD: ProviderField = {
  name: "headers",
  label: "Headers",
  type: "multiline-secret",
  hint: "One “Name: value” on each line. They are stored encrypted.",
  isAdvanced: true,
};

export const PROVIDER_FORMS: Record<Provider, { label: string; fields: ProviderField[] }> = {
  anthropic: {
    label: "Anthropic",
    fields: [
      {
        ...API_KEY_FIELD,
        label: "Anthropic API key",
        hint: `Create one in the Claude Console. ${SECRET_HINT}`,
      },
      {
        name: "workspaceId",
        label: "Workspace ID",
        hint: "Only for a key that spans workspaces.",
        isAdvanced: true,
      },
      GATEWAY_URL_FIELD,
      HEADERS_FIELD,
    ],
  },
  bedrock: {
    label: "Amazon Bedrock",
    fields: [
      { name: "region", label: "Region", placeholder: "us-east-1", isRequired: true },
      {
        ...API_KEY_FIELD,
        label: "Bedrock API key",
        hint: "Without this or an access key, the server's AWS role is used.",
      },
      { name: "accessKey.id", label: "Access key ID", isAdvanced: true },
      { name: "accessKey.secret", label: "Secret access key", type: "secret", isAdvanced: true },
      GATEWAY_URL_FIELD,
      HEADERS_FIELD,
    ],
  },
  vertex: {
    label: "Google Vertex",
    fields: [
      { name: "projectId", label: "Project ID", isRequired: true },
      { name: "region", label: "Region", placeholder: "global", isRequired: true },
      {
        name: "credentialsJson",
        label: "Service account key",
        type: "multiline-secret",
        hint: "The content of its JSON file. Without it, the server's Application Default Credentials are used.",
      },
      GATEWAY_URL_FIELD,
      HEADERS_FIELD,
    ],
  },
  foundry: {
    label: "Microsoft Foundry",
    fields: [
      {
        name: "baseUrl",
        label: "Base URL",
        placeholder: "https://RESOURCE.services.ai.azure.com/anthropic",
        isRequired: true,
      },
      { ...API_KEY_FIELD, label: "Foundry API key" },
      HEADERS_FIELD,
    ],
  },
  openai: {
    label: "OpenAI-compatible",
    fields: [
      {
        name: "baseUrl",
        label: "Base URL",
        placeholder: "https://api.openai.com/v1",
        hint: "Leave it empty for OpenAI. Tribunal's server must be able to reach it.",
      },
      { ...API_KEY_FIELD, label: "API key", hint: `A local server may need none. ${SECRET_HINT}` },
      { name: "projectId", label: "Project ID", isAdvanced: true },
      HEADERS_FIELD,
    ],
  },
};
