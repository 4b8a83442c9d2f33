import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { Database } from "#/db/database.ts";
import { SETTINGS_CHANNEL } from "#/db/queries/settings.ts";
import {
  type Configuration,
  type EnvironmentConfig,
  type LiveConfiguration,
  resolveConfiguration,
} from "./configuration.ts";
import { editSettings, loadSettings, type SettingsStore } from "./settings.ts";

/** Periodic reloads cover a notification that is lost while the connection is down. */
const RELOAD_INTERVAL_MS = 30_000;

/** Calls `applyConfiguration` immediately, and again whenever any process changes the settings. */
export async function watchSettings(
  store: SettingsStore & Pick<Database, "listen"> & { log: Logger },
  environment: EnvironmentConfig,
  applyConfiguration: (nextConfiguration: Configuration) => Promise<void>,
): Promise<LiveConfiguration & { stop(): Promise<void> }> {
  let currentConfiguration: Configuration | undefined;
  const limitConcurrency = pLimit(1);
  const reloadSettings = (): Promise<void> =>
    limitConcurrency(async () => {
      const storedSettings = await loadSettings(store);
      if (isDeepStrictEqual(storedSettings, currentConfiguration?.storedSettings)) return;
      const nextConfiguration = resolveConfiguration(environment, storedSettings);
      await applyConfiguration(nextConfiguration);
      currentConfiguration = nextConfiguration;
    });
  const reloadInBackground = (): void =>
    void reloadSettings().catch((err) => store.log.warn({ err }, "Could not read the instance's settings"));

  const unlisten = await store.listen(SETTINGS_CHANNEL, reloadInBackground);
  await reloadSettings();
  const timer = setInterval(reloadInBackground, RELOAD_INTERVAL_MS).unref();
  return {
    getCurrent: () => currentConfiguration as Configuration,
    updateSettings: (actor, computeChanges) =>
      editSettings(store, actor, computeChanges).then(reloadSettings),
    async stop() {
      clearInterval(timer);
      await unlisten();
      await limitConcurrency(() => {});
    },
  };
}
