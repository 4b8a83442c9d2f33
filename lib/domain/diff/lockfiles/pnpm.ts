import { createEntry, createSettingsEntry, type LockEntry, type LockFields, listRecords } from "./entry.ts";
import { parseYamlDocuments } from "./yaml.ts";

/** Matches a package key: `/name/1.0.0` in lockfileVersion 5, `/name@1.0.0` in 6, and `name@1.0.0` in 9. */
const PACKAGE_KEY_PATTERN = /^\/?((?:@[^/]+\/)?[^/@]+)[@/](.+)$/s;

/**
 * Parses `text` as `pnpm-lock.yaml`. The last YAML document locks the project. An earlier one locks pnpm's own
 * configuration dependencies.
 */
export function parsePnpmLock(text: string): LockEntry[] {
  const documents = parseYamlDocuments(text);
  if (documents.at(-1)?.lockfileVersion === undefined)
    throw new SyntaxError(
      `YAML document ${documents.length} of pnpm-lock.yaml has no "lockfileVersion" field`,
    );
  return documents.flatMap((document, index) => {
    const prefix = index < documents.length - 1 ? `(document-${index + 1})/` : "";
    return listDocumentEntries(document).map((entry) => ({ ...entry, id: prefix + entry.id }));
  });
}

function listDocumentEntries({ importers, packages, snapshots, ...settings }: LockFields): LockEntry[] {
  return [
    createSettingsEntry(settings),
    ...listRecords(importers).map(([path, fields]) => createEntry(`(importer)/${path}`, "", "", fields)),
    ...listRecords(packages).map(([key, fields]) => createPackageEntry("", key, fields)),
    ...listRecords(snapshots)
      .filter(([, fields]) => Object.keys(fields).length > 0)
      .map(([key, fields]) => createPackageEntry("(snapshot)/", key, fields)),
  ];
}

function createPackageEntry(idPrefix: string, key: string, fields: LockFields): LockEntry {
  const [, name = key, version] = PACKAGE_KEY_PATTERN.exec(key) ?? [];
  return createEntry(idPrefix + name, name, version, fields);
}
