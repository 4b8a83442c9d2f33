import { parseSyml } from "@yarnpkg/parsers";
import {
  createEntry,
  createSettingsEntry,
  type LockEntry,
  type LockFields,
  listRecords,
  omitFields,
  requireRecord,
  requireString,
} from "./entry.ts";
import { parseYamlDocuments } from "./yaml.ts";

/** `parseSyml` selects the grammar of Yarn classic by this comment, which Yarn classic itself does not require. */
const CLASSIC_HEADER = "# yarn lockfile v1";

const BERRY_DEFAULTS: LockFields = { languageName: "node", linkType: "hard" };

export function parseYarnLock(text: string): LockEntry[] {
  // Berry's format is YAML. `parseSyml` would accept it too, but has no limit on alias expansion.
  const documents = /^"?__metadata"?:/m.test(text) ? parseYamlDocuments(text) : [parseClassicLock(text)];
  if (documents.length !== 1) throw new SyntaxError(`Expected 1 YAML document, got ${documents.length}`);
  const { __metadata: settings = {}, ...packages } = requireRecord(documents[0]);

  // Berry joins the descriptors of one package in one key. `parseSyml` gives each a key, with a shared value.
  const recordsByFields = Map.groupBy(listRecords(packages), ([, fields]) => fields);
  const entries = [...recordsByFields].map(([fields, packageRecords]) =>
    createPackageEntry(
      packageRecords.flatMap(([key]) => key.split(/, */)),
      fields,
    ),
  );
  return [createSettingsEntry(requireRecord(settings)), ...entries];
}

/** Trims each line of `text` first, because `parseSyml` rejects trailing spaces, which Yarn classic accepts. */
function parseClassicLock(text: string): LockFields {
  return parseSyml([CLASSIC_HEADER, ...text.split("\n").map((line) => line.trimEnd())].join("\n"));
}

function createPackageEntry(descriptors: string[], { version, ...fields }: LockFields): LockEntry {
  const name = /^@?[^@]*/.exec(descriptors[0] ?? "")?.[0] ?? "";
  const defaultFieldNames = Object.keys(BERRY_DEFAULTS).filter(
    (field) => fields[field] === BERRY_DEFAULTS[field],
  );
  return createEntry(name, name, requireString(version), {
    ...omitFields(fields, defaultFieldNames),
    descriptors,
  });
}
