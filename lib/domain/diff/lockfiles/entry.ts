export type LockFields = Record<string, unknown>;

/** A package, a workspace, or the top-level settings of a lock file. */
export type LockEntry = {
  /** Identifies the entry across versions: the install path for npm, otherwise usually `name`. */
  id: string;
  name: string;
  /** Empty if the entry has no version. */
  version: string;
  /** All other fields, including unknown ones, so that a new field of a package manager is never hidden. */
  fields: LockFields;
};

/** Fields of a package that no package manager uses to select, download or build it. */
const INFORMATIONAL_FIELDS = ["deprecated", "description", "funding", "license"];

export function createEntry(id: string, name: string, version: unknown, fields: LockFields): LockEntry {
  return {
    id,
    name,
    version: requireString(version ?? ""),
    fields: omitFields(fields, INFORMATIONAL_FIELDS),
  };
}

export function createSettingsEntry(fields: LockFields): LockEntry {
  return { id: "(settings)", name: "", version: "", fields };
}

export function omitFields(fields: LockFields, names: string[]): LockFields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

export function isRecord(value: unknown): value is LockFields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function requireRecord(value: unknown): LockFields {
  if (!isRecord(value)) throw new SyntaxError(`Expected an object in the lock file, got ${typeof value}`);
  return value;
}

export function requireString(value: unknown): string {
  if (typeof value !== "string")
    throw new SyntaxError(`Expected a string in the lock file, got ${typeof value}`);
  return value;
}

/** Returns the entries of `section`, which may be undefined. Throws if a value is not an object. */
export function listRecords(section: unknown): [key: string, fields: LockFields][] {
  return Object.entries(requireRecord(section ?? {})).map(([key, value]) => [key, requireRecord(value)]);
}
