import { resolve } from "node:path";
import * as z from "zod";
import type { RetentionDays } from "#/lib/workflows/instance/retention.ts";
import {
  createIntegerSchema,
  type EnvironmentVariables,
  httpUrlSchema,
  optionalTextSchema,
  parseVariables,
} from "./variables.ts";

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

const portSchema = createIntegerSchema(0, 65_535, "must be a port number from 0 to 65535");

function createRetentionDaysSchema(minDays: number): z.ZodType<number | null> {
  const errorMessage = `must be a number of days from ${minDays} to 36500, or "forever"`;
  return z.union(
    [z.literal("forever").transform(() => null), createIntegerSchema(minDays, 36_500, errorMessage)],
    {
      error: errorMessage,
    },
  );
}

export type ServerSettings = {
  host: string;
  /** If 0, the operating system assigns a free port. */
  port: number;
  /** The external base URL, without a trailing slash. */
  publicUrl: string | null;
  dataDir: string;
  /** If null, the embedded database in `dataDir` is used. */
  databaseUrl: string | null;
  /** Encrypts stored secrets. If null, a key is generated in `dataDir`. */
  secretKey: string | null;
  /** The allowed account logins, in lowercase. */
  allowedAccounts: string[];
  sweepSeconds: number | null;
  /** The shutdown timeout for streaming model responses. */
  drainSeconds: number;
  /** A line shown at the top of every page. */
  banner: string | null;
  /** Null unless TRIBUNAL_METRICS_PORT is set. */
  metrics: { host: string; port: number } | null;
  retention: RetentionDays;
  maxMirrorBytes: number;
  logLevel: (typeof LOG_LEVELS)[number];
};

export function readServerSettings(env: EnvironmentVariables): ServerSettings {
  const variables = parseVariables(env, {
    HOST: z.string().default("127.0.0.1"),
    PORT: portSchema.default(3000),
    TRIBUNAL_URL: httpUrlSchema.optional(),
    TRIBUNAL_DATA_DIR: z.string().default(".tribunal"),
    DATABASE_URL: z
      .url({ protocol: /^postgres(ql)?$/, error: "must look like postgres://user:password@host:5432/name" })
      .optional(),
    TRIBUNAL_SECRET_KEY: z
      .string()
      .min(32, "must be at least 32 characters, such as the output of `openssl rand -hex 32`")
      .optional(),
    TRIBUNAL_ALLOWED_ACCOUNTS: z.string().toLowerCase().default(""),
    TRIBUNAL_SWEEP_SECONDS: createIntegerSchema(
      1,
      86_400,
      "must be a whole number from 1 to 86400",
    ).optional(),
    TRIBUNAL_DRAIN_SECONDS: createIntegerSchema(0, 3600, "must be a whole number from 0 to 3600").default(20),
    TRIBUNAL_BANNER: optionalTextSchema,
    TRIBUNAL_METRICS_HOST: z.string().default("127.0.0.1"),
    TRIBUNAL_METRICS_PORT: portSchema.optional(),
    // GitHub can redeliver for up to a week, and deduplication needs the stored row.
    TRIBUNAL_KEEP_PAYLOADS_DAYS: createRetentionDaysSchema(7).default(30),
    TRIBUNAL_KEEP_TRANSCRIPTS_DAYS: createRetentionDaysSchema(1).default(90),
    TRIBUNAL_KEEP_MIRRORS_DAYS: createRetentionDaysSchema(1).default(30),
    TRIBUNAL_MAX_MIRROR_GB: createIntegerSchema(1, 10_000, "must be a whole number from 1 to 10000").default(
      20,
    ),
    LOG_LEVEL: z
      .string()
      .toLowerCase()
      .pipe(z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(", ")}` }))
      .default("info"),
  });
  return {
    host: variables.HOST,
    port: variables.PORT,
    publicUrl: variables.TRIBUNAL_URL ?? null,
    dataDir: resolve(variables.TRIBUNAL_DATA_DIR),
    databaseUrl: variables.DATABASE_URL ?? null,
    secretKey: variables.TRIBUNAL_SECRET_KEY ?? null,
    allowedAccounts: variables.TRIBUNAL_ALLOWED_ACCOUNTS.match(/[^\s,@]+/g) ?? [],
    sweepSeconds: variables.TRIBUNAL_SWEEP_SECONDS ?? null,
    drainSeconds: variables.TRIBUNAL_DRAIN_SECONDS,
    banner: variables.TRIBUNAL_BANNER ?? null,
    metrics:
      variables.TRIBUNAL_METRICS_PORT === undefined
        ? null
        : { host: variables.TRIBUNAL_METRICS_HOST, port: variables.TRIBUNAL_METRICS_PORT },
    retention: {
      payloads: variables.TRIBUNAL_KEEP_PAYLOADS_DAYS,
      transcripts: variables.TRIBUNAL_KEEP_TRANSCRIPTS_DAYS,
      mirrors: variables.TRIBUNAL_KEEP_MIRRORS_DAYS,
    },
    maxMirrorBytes: variables.TRIBUNAL_MAX_MIRROR_GB * 1e9,
    logLevel: variables.LOG_LEVEL,
  };
}

/** A URL that a local browser can open. A wildcard `host` becomes localhost. */
export function buildLocalUrl(host: string, portNumber: number): string {
  const hostname = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  return `http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${portNumber}`;
}
