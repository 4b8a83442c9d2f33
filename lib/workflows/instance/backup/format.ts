import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import * as z from "zod";
import { QUEUE_NAMES } from "#/lib/adapters/queue/jobs.ts";

// A backup is gzipped JSON lines: a header, each table followed by its rows, the pending jobs, and an end marker.
// Values are in Postgres's text form, which is independent of driver and time zone. Every release must read all
// earlier versions.

export const BACKUP_FORMAT = { format: "tribunal-backup", version: 1 } as const;

const headerSchema = z.object({
  release: z.string(),
  createdAt: z.string(),
  /** Timestamps of the applied migrations, which identify the schema of the rows. */
  migrations: z.array(z.number()).min(1),
});

const entrySchema = z.union([
  z.array(z.string().nullable()),
  z.object({
    table: z.string(),
    columns: z.array(z.string()),
    /** The last value that each identity column generated. */
    counters: z.record(z.string(), z.string()),
  }),
  z.object({ queue: z.enum(QUEUE_NAMES), key: z.number(), at: z.number(), group: z.number().nullable() }),
  z.object({ end: z.object({ rows: z.number(), jobs: z.number() }) }),
]);

export type BackupHeader = z.infer<typeof headerSchema>;
export type BackupEntry = z.infer<typeof entrySchema>;
export type BackupTotals = Extract<BackupEntry, { end: unknown }>["end"];

/** Iterating `entries` throws a `BackupError` if the file is truncated or corrupt. */
export type Backup = { header: BackupHeader; entries: AsyncIterable<BackupEntry> };

/** A backup or restore failure whose message is shown to the operator. */
export class BackupError extends Error {}

const NOT_A_BACKUP_MESSAGE = "The input is not a backup created by `tribunal backup`.";
const CORRUPT_BACKUP_MESSAGE = "The backup is truncated or corrupt.";
const MAX_HEADER_CHARACTERS = 1_000_000;

export async function openBackup(input: Readable): Promise<Backup> {
  const jsonValues = readJsonLines(input);
  const { value: firstValue } = await jsonValues.next();
  const formatFields = z
    .object({ format: z.literal(BACKUP_FORMAT.format), version: z.number() })
    .safeParse(firstValue).data;
  if (!formatFields) throw new BackupError(NOT_A_BACKUP_MESSAGE);
  if (formatFields.version > BACKUP_FORMAT.version) throw createNewerReleaseError();
  return { header: parseBackupValue(headerSchema, firstValue), entries: readEntries(jsonValues) };
}

export function createNewerReleaseError(): BackupError {
  return new BackupError("A later release of Tribunal created the backup. Restore it with that release.");
}

async function* readEntries(jsonValues: AsyncIterable<unknown>): AsyncGenerator<BackupEntry> {
  const actualTotals = { rows: 0, jobs: 0 };
  let isComplete = false;
  for await (const value of jsonValues) {
    const entry = parseBackupValue(entrySchema, value);
    if (Array.isArray(entry)) actualTotals.rows++;
    if ("queue" in entry) actualTotals.jobs++;
    isComplete =
      "end" in entry && entry.end.rows === actualTotals.rows && entry.end.jobs === actualTotals.jobs;
    yield entry;
  }
  if (!isComplete) throw new BackupError(CORRUPT_BACKUP_MESSAGE);
}

/** Does not use readline, which also splits at U+2028, a character that JSON does not escape. */
async function* readJsonLines(input: Readable): AsyncGenerator<unknown> {
  let hasParsedLine = false;
  let partialLine = "";
  try {
    for await (const chunk of pipeline(input, createGunzip(), () => {}).setEncoding("utf8")) {
      const lines: string[] = chunk.split("\n");
      lines[0] = partialLine + lines[0];
      partialLine = lines.pop() ?? "";
      for (const line of lines) {
        yield JSON.parse(line);
        hasParsedLine = true;
      }
      if (!hasParsedLine && partialLine.length > MAX_HEADER_CHARACTERS) return;
    }
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw new BackupError(`Cannot read the backup: ${message}`);
    const isUnknownFormat = !hasParsedLine && (code === undefined || /header/.test(message));
    throw new BackupError(isUnknownFormat ? NOT_A_BACKUP_MESSAGE : CORRUPT_BACKUP_MESSAGE);
  }
}

function parseBackupValue<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parseResult = schema.safeParse(value);
  if (!parseResult.success) throw new BackupError(CORRUPT_BACKUP_MESSAGE);
  return parseResult.data;
}
