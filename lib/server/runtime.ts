import { join } from "node:path";
import type { Logger } from "pino";
import type { Database, Db } from "#/db/database.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { type JobQueue, startJobs } from "#/lib/adapters/queue/index.ts";
import type { LiveConfiguration } from "#/lib/workflows/instance/configuration.ts";
import { startRetention } from "#/lib/workflows/instance/retention.ts";
import { watchSettings } from "#/lib/workflows/instance/watch-settings.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { type ApiServer, createApi } from "./api/api.ts";
import type { ReadableRequest } from "./api/request-body.ts";
import { type AuthService, createAuthService } from "./auth/auth.ts";
import type { Environment } from "./config/environment.ts";
import { readEnvironmentConfig } from "./config/environment-config.ts";
import { buildLocalUrl } from "./config/server-settings.ts";
import { createLiveServices } from "./live-services.ts";
import { createLog, listConfiguredSecrets } from "./observability/log.ts";
import { createMeters, type Meters } from "./observability/metrics/meters.ts";
import { openInstanceDatabase } from "./open-database.ts";
import { openSecretCipher } from "./open-secret-cipher.ts";
import { receiveWebhook } from "./webhooks/receive.ts";

export type Runtime = {
  environment: Environment;
  db: Db;
  jobs: JobQueue;
  log: Logger;
  meters: Meters;
  secretCipher: SecretCipher;
  auth: AuthService;
  api: ApiServer;
  /** Null if TRIBUNAL_URL is not set. The origin then comes from each request's headers. */
  getPublicUrl(): string | null;
  /** Null while a credential is missing. Nothing is reviewed then. */
  readonly services: Services | null;
  configuration: LiveConfiguration;
  receiveWebhook(request: ReadableRequest): Promise<Response>;
  close(): Promise<void>;
};

/**
 * Opens the database, unless `openedDatabase` is given, and starts a worker, unless `shouldRunWorker` is false.
 * `localUrl` is the default for TRIBUNAL_URL.
 */
export async function createRuntime(
  environment: Environment,
  localUrl?: string,
  openedDatabase?: Database,
  { shouldRunWorker = true } = {},
): Promise<Runtime> {
  const { server } = environment;
  const environmentConfig = readEnvironmentConfig(
    environment,
    localUrl ?? buildLocalUrl(server.host, server.port),
  );
  const secrets = new Set(listConfiguredSecrets(server));
  const log = createLog(server.logLevel, secrets);
  const meters = createMeters(log);
  const { db, ...database } = openedDatabase ?? (await openInstanceDatabase(server));
  using _lockWaitReport = database.reportLockWaits();
  const secretCipher = await openSecretCipher(db, server).catch(async (error) => {
    await database.close();
    throw error;
  });
  const jobs = meters.instrumentJobs(await startJobs({ db, ...database }, log));
  const mirrorsDirectory = join(server.dataDir, "mirrors");
  const stopRetention = shouldRunWorker
    ? startRetention({ db, log, mirrorsDirectory }, server.retention)
    : undefined;

  const liveServices = createLiveServices(
    { db, listen: database.listen, jobs, log, secretCipher, meters, mirrorsDirectory },
    environment,
    shouldRunWorker,
  );
  const configuration = await watchSettings(
    { db, secretCipher, log, listen: database.listen },
    environmentConfig,
    (newConfiguration) => {
      for (const secret of listConfiguredSecrets(server, newConfiguration)) secrets.add(secret);
      return liveServices.applyConfiguration(newConfiguration);
    },
  );

  const getPublicUrl = (): string | null => server.publicUrl;
  const auth = createAuthService({
    db,
    secretCipher,
    getServices: liveServices.getServices,
    getOAuthClient() {
      const { client } = configuration.getCurrent().app;
      return client && { ...environmentConfig.github, ...client };
    },
  });
  const api = createApi({
    getInstanceContext: () => ({
      db,
      jobs,
      log,
      secretCipher,
      configuration,
      services: liveServices.getServices(),
    }),
    database,
    findViewer: auth.findViewer,
    getPublicUrl,
  });

  return {
    secretCipher,
    auth,
    api,
    getPublicUrl,
    environment,
    db,
    jobs,
    log,
    meters,
    configuration,
    get services() {
      return liveServices.getServices();
    },
    receiveWebhook: (request) =>
      receiveWebhook(liveServices.getServices(), configuration.getCurrent().app.webhookSecret, request).then(
        meters.countWebhook,
      ),
    close: async () => {
      await configuration.stop();
      await stopRetention?.();
      await jobs.stop(server.drainSeconds * 1000);
      await database.close();
    },
  };
}
