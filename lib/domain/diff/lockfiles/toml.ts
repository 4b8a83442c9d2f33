import { parse } from "smol-toml";
import { createEntry, createSettingsEntry, type LockEntry, requireRecord, requireString } from "./entry.ts";

/** Parses `text` as `Cargo.lock`, `uv.lock` or `poetry.lock`, which all have one `[[package]]` table per package. */
export function parseTomlLock(text: string): LockEntry[] {
  const { package: packages = [], ...settings } = parse(text);
  if (!Array.isArray(packages))
    throw new SyntaxError(
      `Expected "package" in the lock file to be an array of tables, got ${typeof packages}`,
    );
  const entries = packages
    .map(requireRecord)
    .map(({ name, version, ...fields }) =>
      createEntry(requireString(name), requireString(name), version, fields),
    );
  return [createSettingsEntry(settings), ...entries];
}
