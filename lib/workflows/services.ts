import type { Logger } from "pino";
import type { Database, Db } from "#/db/database.ts";
import type { GitHubApp } from "#/lib/adapters/github/app.ts";
import type { Model } from "#/lib/adapters/model/model.ts";
import type { WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import type { JobQueue } from "#/lib/adapters/queue/index.ts";
import type { TrackersByName } from "#/lib/adapters/trackers/tracker.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { ChannelScope } from "./notifications/address-store.ts";

/**
 * The dependencies of the workflows. A settings change creates a new object, so retain one only for the duration of a
 * job or request.
 */
export type Services = Readonly<{
  db: Db;
  listen: Database["listen"];
  jobs: JobQueue;
  log: Logger;
  github: GitHubApp;
  model: Model;
  trackers: TrackersByName;
  /** Lowercase logins or account ids that may use `trackers`. The App's owner always may. */
  trackerAccounts: string[];
  now(): Date;
  instancePolicy: Partial<Policy>;
  /** Lowercase logins or account ids. The App's owner is always allowed. */
  allowedAccounts: string[];
  mirrorsDirectory: string;
  maxMirrorBytes: number;
  publicUrl: string;
  sweepSeconds: number;
  /** False if there is no webhook secret, in which case GitHub is only polled. */
  acceptsWebhooks: boolean;
  /** A null `scope` selects a channel that the operator configured. */
  findChannelAddress(channelName: string, scope: ChannelScope | null): Promise<WebhookAddress | null>;
}>;
