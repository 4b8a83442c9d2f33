import type { Logger } from "pino";
import type { Db } from "#/db/database.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import type { JobQueue } from "#/lib/adapters/queue/index.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import type { LiveConfiguration } from "#/lib/workflows/instance/configuration.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { createUnavailableError } from "./errors.ts";
import type { ChangeFeed } from "./routers/events/feed.ts";

/** The runtime's dependencies, read again for each request. */
export type InstanceContext = {
  db: Db;
  jobs: JobQueue;
  log: Logger;
  secretCipher: SecretCipher;
  configuration: LiveConfiguration;
  /** Null until the instance is set up. */
  services: Services | null;
};

export type RequestContext = InstanceContext & {
  headers: Headers;
  changeFeed: ChangeFeed;
  /** Authenticates the request with the current permissions. Null without a valid credential. */
  findViewer(): Promise<Viewer | null>;
};

export function requireServices({ services }: Pick<InstanceContext, "services">): Services {
  if (!services)
    throw createUnavailableError(
      "Tribunal is not set up yet. Its owner must enter the credentials at /setup.",
    );
  return services;
}
