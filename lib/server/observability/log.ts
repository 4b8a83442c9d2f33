import { format } from "node:util";
import pino, { type DestinationStream, type Logger } from "pino";
import { listModelSecrets } from "#/lib/adapters/model/config.ts";
import { findCredentials } from "#/lib/adapters/secret-scanning/credentials.ts";
import { findPrivateKeys } from "#/lib/adapters/secret-scanning/private-keys.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import type { Configuration } from "#/lib/workflows/instance/configuration.ts";

type SerializedError = {
  type: string;
  message: string;
  code?: string;
  stack?: string;
  cause?: SerializedError;
};

/** Matches short-lived tokens: GitHub tokens, personal tokens, JWTs, and Bearer or Basic credentials. */
const TOKEN_PATTERN =
  /\b(?:gh[opsur]_|github_pat_|trb_)[\w.-]{16,}|\beyJ[\w-]{8,}\.[\w-]+\.[\w-]+|(?<=\b(?:Bearer|Basic) )[\w.+/=-]{16,}/g;
/** Masking a shorter secret would also mask ordinary words, which would reveal it. */
const MIN_SECRET_LENGTH = 8;
const MAX_CAUSE_DEPTH = 4;

/** Writes JSON lines. Every string is masked on output, so callers need not mask secrets. */
export function createLog(
  level: ServerSettings["logLevel"],
  secrets: ReadonlySet<string>,
  destination: DestinationStream = process.stderr,
): Logger {
  const maskJsonValue = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? maskLogText(value, secrets) : value;
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error) => serializeError(error) },
      hooks: { streamWrite: (line) => `${JSON.stringify(JSON.parse(line), maskJsonValue)}\n` },
    },
    destination,
  );
}

/** Lists the secrets that no pattern can detect. */
export function listConfiguredSecrets(
  { secretKey, databaseUrl }: ServerSettings,
  configuration?: Configuration,
): string[] {
  return [
    secretKey,
    databaseUrl && URL.parse(databaseUrl)?.password,
    ...(configuration?.model ? listModelSecrets(configuration.model) : []),
    configuration?.trackers.linear?.token,
    configuration?.trackers.jira?.token,
    configuration?.app.webhookSecret,
    configuration?.app.client?.clientSecret,
  ].filter((secret): secret is string => (secret?.length ?? 0) >= MIN_SECRET_LENGTH);
}

/** Next logs page errors to the console, on many lines and with all fields of the error. */
export function redirectConsoleErrors(log: Logger): void {
  for (const level of ["warn", "error"] as const) {
    console[level] = (...consoleArguments: unknown[]) => {
      const err = consoleArguments.find((argument) => argument instanceof Error);
      log[level]({ err }, format(...consoleArguments.filter((argument) => !(argument instanceof Error))));
    };
  }
}

/** Omits other fields of `error`, because HTTP clients attach whole requests and drivers attach query parameters. */
function serializeError(error: unknown, depth = 0): SerializedError {
  // pg-boss emits errors as plain objects.
  if (!(error instanceof Error))
    return { type: typeof error, message: String(Object(error).message ?? error) };
  const cause = error instanceof AggregateError ? error.errors[0] : error.cause;
  return {
    type: error.constructor.name,
    message: error.message.replace(/\nparams: .*/s, ""),
    code: (error as NodeJS.ErrnoException).code,
    stack: error.stack
      ?.replace(error.message, "")
      .match(/^ +at .*/gm)
      ?.join("\n"),
    cause: cause && depth < MAX_CAUSE_DEPTH ? serializeError(cause, depth + 1) : undefined,
  };
}

export function maskLogText(text: string, knownSecrets: ReadonlySet<string>): string {
  const secretRanges = [...findCredentials(text).map(({ range }) => range), ...findPrivateKeys(text)];
  return [...knownSecrets, ...secretRanges.map((range) => text.slice(...range))]
    .reduce((maskedText, secret) => maskedText.replaceAll(secret, SECRET_MASK), text)
    .replace(TOKEN_PATTERN, SECRET_MASK);
}
