import { isDeepStrictEqual } from "node:util";
import { acquireWritePermit } from "#/db/queries/write-rate-limit.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { connectApp } from "#/lib/adapters/github/app.ts";
import type { ModelConfig } from "#/lib/adapters/model/config.ts";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import type { Model } from "#/lib/adapters/model/model.ts";
import { describeSchemaRejection } from "#/lib/adapters/model/schema-fallback.ts";
import { createTrackers } from "#/lib/adapters/trackers/tracker.ts";
import { findIdentity } from "#/lib/workflows/app-identity.ts";
import type { Configuration } from "#/lib/workflows/instance/configuration.ts";
import type { AppKey } from "#/lib/workflows/instance/settings.ts";
import { resumeWaitingIterations } from "#/lib/workflows/iteration/resume-waiting.ts";
import { createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import type { Environment } from "./config/environment.ts";
import type { Meters } from "./observability/metrics/meters.ts";
import { startWorker } from "./worker.ts";

export type LiveServices = {
  /** Null until the App key and the model key are configured. Each `applyConfiguration` then replaces the object. */
  getServices(): Services | null;
  /** With `shouldRunWorker`, starts the worker the first time that `configuration` has both keys. */
  applyConfiguration(configuration: Configuration): Promise<void>;
};

type ServiceDependencies = Pick<Services, "db" | "listen" | "jobs" | "log" | "mirrorsDirectory"> & {
  secretCipher: SecretCipher;
  meters: Meters;
};

export function createLiveServices(
  { secretCipher, meters, ...dependencies }: ServiceDependencies,
  environment: Environment,
  shouldRunWorker: boolean,
): LiveServices {
  let services: Services | null = null;
  let connectedAppKey: AppKey | undefined;
  let connectedModelConfig: ModelConfig | undefined;
  let model: Model;

  async function applyConfiguration(configuration: Configuration): Promise<void> {
    const { environment: environmentConfig, storedSettings, app, model: modelConfig } = configuration;
    if (!app.key || !modelConfig) return;
    // The model holds the rate limit pause and the provider's tokens, so it is reused while its settings are unchanged.
    if (!isDeepStrictEqual(connectedModelConfig, modelConfig)) {
      model = meters.instrumentModel(
        createModel(modelConfig, {
          onSchemaRejected: (rejection) => dependencies.log.warn(describeSchemaRejection(rejection)),
        }),
      );
      connectedModelConfig = modelConfig;
    }
    const previousServices = services;
    const newServices: Services = {
      ...dependencies,
      // The connection caches tokens and responses, so it is reused while the App key is unchanged.
      github:
        previousServices && isDeepStrictEqual(connectedAppKey, app.key)
          ? previousServices.github
          : connectApp({ ...environmentConfig.github, ...app.key }, (id) =>
              acquireWritePermit(dependencies.db, id),
            ),
      // A running iteration uses a new model key from its next call on.
      model: (call) => model(call),
      trackers: createTrackers(configuration.trackers, {
        onOutage: (tracker, { message }) =>
          dependencies.log.warn({ tracker }, `Could not read tickets. ${message}`),
      }),
      trackerAccounts: [...environmentConfig.trackers.accounts, ...storedSettings.trackerAccounts],
      now: () => new Date(),
      maxMirrorBytes: environment.server.maxMirrorBytes,
      instancePolicy: configuration.policy,
      allowedAccounts: configuration.allowedAccounts,
      publicUrl: configuration.publicUrl,
      sweepSeconds: configuration.sweepSeconds,
      acceptsWebhooks: Boolean(app.webhookSecret),
      async findChannelAddress(channelName, scope) {
        if (!scope) return environment.findChannelAddress(channelName);
        const secrets = await createChannelAddressStore(
          { db: dependencies.db, secretCipher },
          scope,
        ).findAddress(channelName);
        return secrets && { ...secrets, allowedHosts: storedSettings.allowedHosts };
      },
    };
    connectedAppKey = app.key;
    services = newServices;
    if (!shouldRunWorker) {
      // Webhook intake needs the App's identity, and this process runs no sweep that would cache it before a GitHub
      // outage.
      void findIdentity(newServices);
      return;
    }
    if (previousServices) await requestSweep(newServices, dependencies.db);
    else await startWorker(() => services ?? newServices);
    // A limit may have been raised in the settings or, across a restart, in the operator's policy file.
    await resumeWaitingIterations(newServices);
  }

  return { getServices: () => services, applyConfiguration };
}
