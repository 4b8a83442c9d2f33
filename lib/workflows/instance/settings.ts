import type { Db } from "#/db/database.ts";
import { recordInstanceEvents } from "#/db/queries/instance-events.ts";
import { findSetting, lockSettings, publishSettingsChange, upsertSetting } from "#/db/queries/settings.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import type { JiraConfig } from "#/lib/adapters/trackers/config.ts";
import type { SpendingLimits } from "#/lib/domain/policy/limits.ts";
import { describeChanges } from "./describe-changes.ts";
import type { StoredModel } from "./model/stored-model.ts";

export type AppKey = { appId: number; privateKey: string };
export type AppClient = { clientId: string; clientSecret: string };

/** Each credential can come from the environment or from the stored settings. */
export type AppCredentialSet = { key: AppKey | null; client: AppClient | null; webhookSecret: string | null };

/** The settings that the owner stores, encrypted as one value. */
export type Settings = {
  /** `id` identifies the App of these credentials, because the environment can later specify a different App. */
  app: (AppCredentialSet & { id: number }) | null;
  model: StoredModel | null;
  /** An Anthropic key for the environment's endpoint. It is null if `model` is set. */
  modelKey: string | null;
  /** The origin at which the owner opened the setup page, unless it was a loopback address. */
  publicUrl: string | null;
  limits: SpendingLimits;
  allowedAccounts: string[];
  allowedHosts: string[];
  linearToken: string | null;
  jira: JiraConfig | null;
  trackerAccounts: string[];
};

export type SettingsStore = { db: Db; secretCipher: SecretCipher };
export type SettingsEdit = (settings: Settings) => Partial<Settings>;

export const SETTINGS_KEY = "instance";

const DEFAULT_SETTINGS: Settings = {
  app: null,
  model: null,
  modelKey: null,
  publicUrl: null,
  limits: {},
  allowedAccounts: [],
  allowedHosts: [],
  linearToken: null,
  jira: null,
  trackerAccounts: [],
};

export async function loadSettings({ db, secretCipher }: SettingsStore): Promise<Settings> {
  return decryptSettings(await findSetting(db, SETTINGS_KEY), secretCipher);
}

export function decryptSettings(storedValue: unknown, secretCipher: SecretCipher | null): Settings {
  const plaintext = storedValue
    ? secretCipher?.decrypt((storedValue as { sealed: string }).sealed, SETTINGS_KEY)
    : null;
  return { ...DEFAULT_SETTINGS, ...JSON.parse(plaintext ?? "{}") };
}

/** Applies `computeChanges` to the stored settings under a lock, which prevents lost updates. */
export function editSettings(
  { db, secretCipher }: SettingsStore,
  actor: string,
  computeChanges: SettingsEdit,
): Promise<void> {
  return db.transaction(async (tx) => {
    await lockSettings(tx);
    const oldSettings = await loadSettings({ db: tx, secretCipher });
    const newSettings = { ...oldSettings, ...computeChanges(oldSettings) };
    await recordInstanceEvents(tx, actor, describeChanges(oldSettings, newSettings));
    const encryptedValue = { sealed: secretCipher.encrypt(JSON.stringify(newSettings), SETTINGS_KEY) };
    await upsertSetting(tx, SETTINGS_KEY, encryptedValue);
    await publishSettingsChange(tx);
  });
}
