import {
  createEntry,
  createSettingsEntry,
  type LockEntry,
  type LockFields,
  listRecords,
  requireRecord,
} from "./entry.ts";

/** Parses `text` as `package-lock.json` or `npm-shrinkwrap.json`, lockfileVersion 1 to 3. */
export function parseNpmLock(text: string): LockEntry[] {
  const { packages, dependencies, ...settings } = requireRecord(JSON.parse(text));
  if (settings.lockfileVersion === undefined)
    throw new SyntaxError('The npm lock file has no top-level "lockfileVersion" field');

  const entries = listRecords(packages).map(([path, { version, ...fields }]) =>
    createEntry(path || "(root)", path.split("node_modules/").at(-1) ?? path, version, fields),
  );
  const entriesByPath = new Map(entries.map((entry) => [entry.id, entry]));
  // Version 2 repeats each package under `dependencies`, which npm 6 installs from. Only exact copies are omitted.
  const legacyEntries = listLegacyEntries(dependencies, "")
    .filter((entry) => !isSameArtifact(entry, entriesByPath.get(entry.id)))
    .map((entry) => (packages === undefined ? entry : { ...entry, id: `(npm-6)/${entry.id}` }));
  return [createSettingsEntry(settings), ...entries, ...legacyEntries];
}

function listLegacyEntries(section: unknown, parentPath: string): LockEntry[] {
  return listRecords(section).flatMap(([name, { version, dependencies, ...fields }]) => {
    const path = `${parentPath}node_modules/${name}`;
    return [createEntry(path, name, version, fields), ...listLegacyEntries(dependencies, `${path}/`)];
  });
}

function isSameArtifact(entry: LockEntry, otherEntry: LockEntry | undefined): boolean {
  const isSameField = (name: keyof LockFields): boolean => entry.fields[name] === otherEntry?.fields[name];
  return entry.version === otherEntry?.version && isSameField("resolved") && isSameField("integrity");
}
