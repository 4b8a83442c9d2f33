import { isDeepStrictEqual } from "node:util";
import { LIMIT_KEYS, type SpendingLimits } from "#/lib/domain/policy/limits.ts";
import { describeModelChanges } from "./model/describe-model.ts";
import type { Settings } from "./settings.ts";

type ChangeFormatter<Key extends keyof Settings> = (
  oldValue: Settings[Key],
  newValue: Settings[Key],
) => string[];

/** Audit log text for each setting. For a secret, it states only that the value changed. */
const CHANGE_FORMATTERS: { [Key in keyof Settings]: ChangeFormatter<Key> } = {
  app: describeAppChanges,
  modelKey: (oldValue, newValue) => (newValue ? [`${oldValue ? "replaced" : "set"} the model key`] : []),
  model: describeModelChanges,
  publicUrl: (_, newValue) => [
    newValue ? `set the public address to ${newValue}` : "removed the public address",
  ],
  limits: (oldValue, newValue) => describeLimits(oldValue, newValue, "the instance"),
  allowedAccounts: createAllowlistFormatter("account"),
  allowedHosts: createAllowlistFormatter("host"),
  linearToken: (oldValue, newValue) => [
    newValue ? `${oldValue ? "replaced" : "set"} the Linear token` : "deleted the Linear token",
  ],
  jira: (_, newValue) => [
    newValue ? `set the Jira credentials for ${newValue.url}` : "deleted the Jira credentials",
  ],
  trackerAccounts: createAllowlistFormatter("use of trackers by"),
};

/**
 * Describes each change from `oldSettings` to `newSettings` as a phrase that follows the actor's login in the audit
 * log.
 */
export function describeChanges(oldSettings: Settings, newSettings: Settings): string[] {
  const describeSetting = <Key extends keyof Settings>(key: Key): string[] =>
    isDeepStrictEqual(oldSettings[key], newSettings[key])
      ? []
      : CHANGE_FORMATTERS[key](oldSettings[key], newSettings[key]);
  return (Object.keys(CHANGE_FORMATTERS) as (keyof Settings)[]).flatMap(describeSetting);
}

export function describeLimits(
  oldLimits: SpendingLimits,
  newLimits: SpendingLimits,
  scopeLabel: string,
): string[] {
  const formatLimit = (usd?: number): string => (usd === undefined ? "inherited" : `$${usd}`);
  return LIMIT_KEYS.filter((key) => oldLimits[key] !== newLimits[key]).map(
    (key) =>
      `changed ${key} of ${scopeLabel} from ${formatLimit(oldLimits[key])} to ${formatLimit(newLimits[key])}`,
  );
}

function createAllowlistFormatter(entryLabel: string): (oldNames: string[], newNames: string[]) => string[] {
  return (oldNames, newNames) => [
    ...newNames.filter((name) => !oldNames.includes(name)).map((name) => `allowed the ${entryLabel} ${name}`),
    ...oldNames
      .filter((name) => !newNames.includes(name))
      .map((name) => `disallowed the ${entryLabel} ${name}`),
  ];
}

function describeAppChanges(oldApp: Settings["app"], newApp: Settings["app"]): string[] {
  if (!oldApp || !newApp || oldApp.id !== newApp.id)
    return [oldApp ? `replaced App ${oldApp.id} with App ${newApp?.id}` : `set up App ${newApp?.id}`];
  const credentialLabels = { key: "private key", client: "client secret", webhookSecret: "webhook secret" };
  return (Object.keys(credentialLabels) as (keyof typeof credentialLabels)[])
    .filter((credential) => !isDeepStrictEqual(oldApp[credential], newApp[credential]))
    .map(
      (credential) => `${newApp[credential] ? "set" : "removed"} the App's ${credentialLabels[credential]}`,
    );
}
