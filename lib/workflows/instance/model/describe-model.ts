import { isDeepStrictEqual } from "node:util";
import { type ModelConfig, PROVIDER_LABELS } from "#/lib/adapters/model/config.ts";
import type { StoredModel } from "./stored-model.ts";

type PublicFields = Partial<Record<"baseUrl" | "region" | "projectId" | "workspaceId", string>>;

/** The fields of `config` that are not secret. A URL from the environment can have a password or a query. */
export function getPublicFields(config: ModelConfig): PublicFields {
  const { baseUrl, region, projectId, workspaceId }: PublicFields = config;
  const url = URL.parse(baseUrl ?? "");
  return {
    baseUrl: url ? `${url.origin}${url.pathname}`.replace(/\/$/, "") : undefined,
    region,
    projectId,
    workspaceId,
  };
}

/** Returns the credential fields of `config` that are set. */
export function getCredentialFields(config: object): object {
  return Object.fromEntries(
    Object.entries(config).filter(
      ([field, value]) => ["apiKey", "accessKey", "credentialsJson"].includes(field) && value,
    ),
  );
}

export function hasCredential(config: object): boolean {
  return Object.keys(getCredentialFields(config)).length > 0;
}

/** Describes the changes from `oldModel` to `newModel` for the audit log, without credential or header values. */
export function describeModelChanges(oldModel: StoredModel | null, newModel: StoredModel | null): string[] {
  if (!newModel) return ["removed the model provider"];
  const { config, name, prices } = newModel;
  const price = prices[name];
  const changeDescriptions = [
    formatProvider(config) !== (oldModel && formatProvider(oldModel.config)) &&
      `set the model provider to ${formatProvider(config)}`,
    !isDeepStrictEqual(getCredentialFields(oldModel?.config ?? {}), getCredentialFields(config)) &&
      `${hasCredential(config) ? "set" : "removed"} the model credential`,
    !isDeepStrictEqual(oldModel?.config.headers, config.headers) &&
      `${config.headers ? "set" : "removed"} the model provider's headers`,
    name !== oldModel?.name && `set the default model to ${name}`,
    !isDeepStrictEqual(oldModel?.prices[name], price) &&
      (price ? `set the price of ${name} to ${formatFields(price)}` : `removed the price of ${name}`),
  ];
  return changeDescriptions.filter((description) => description !== false);
}

function formatProvider(config: ModelConfig): string {
  const fields = formatFields(getPublicFields(config));
  return `${PROVIDER_LABELS[config.provider].name}${fields && ` (${fields})`}`;
}

function formatFields(fields: object): string {
  return Object.entries(fields)
    .flatMap(([field, value]) => (value === undefined ? [] : `${field} ${value}`))
    .join(", ");
}
