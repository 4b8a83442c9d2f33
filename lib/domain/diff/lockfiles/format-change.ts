import type { EntryChange } from "./compare.ts";
import { isDowngrade } from "./downgrade.ts";
import type { LockEntry } from "./entry.ts";
import { createAbbreviator, listComparableItems, quoteToken, type ScalarFormatter } from "./format-fields.ts";

type FieldChange = { name: string; removedItems: string[]; addedItems: string[]; unchangedItemCount: number };

const INSTALL_SCRIPT_FIELDS = ["hasInstallScript", "requiresBuild"];

/** `SOURCE_ITEM_PATTERN` and `CHECKSUM_ITEM_PATTERN` match a field name followed by one of its items. */
const SOURCE_ITEM_PATTERN =
  /^(?:resolved|source|link|name) |^resolution (?!integrity )|^(?:sdist|wheels) .*\burl /;
const CHECKSUM_ITEM_PATTERN =
  /^(?:integrity|checksum|resolution integrity) |^(?:sdist|wheels|files) .*\bhash /;

/**
 * Formats the change from `oldEntry` to `newEntry` as one line with the kind of change, the entry, labels in square
 * brackets, and each field that differs.
 */
export function formatChange({ oldEntry, newEntry }: EntryChange): string {
  if (!newEntry) return oldEntry ? `removed ${formatEntry(oldEntry)}` : "";
  const isSameVersion = oldEntry?.version === newEntry.version;
  // Between versions, abbreviations hide the expected differences. Within one version, no difference is expected.
  const abbreviatedChanges = compareFields(oldEntry, newEntry, createAbbreviator);
  const fieldChanges = isSameVersion
    ? compareFields(oldEntry, newEntry, () => quoteToken)
    : abbreviatedChanges;
  const checksumChanges = fieldChanges.filter((change) => !isArtifactRemoval(change));

  const labels = [
    oldEntry && hasMatchingItem(abbreviatedChanges, SOURCE_ITEM_PATTERN) && "changed source",
    oldEntry && hasMatchingItem(checksumChanges, CHECKSUM_ITEM_PATTERN) && "changed checksum",
    hasInstallScript(newEntry) &&
      (oldEntry && hasInstallScript(oldEntry) ? "install script" : "new install script"),
  ].flatMap((label) => (label && newEntry.name !== "" ? ` [${label}]` : []));
  const heading = !oldEntry
    ? `added ${formatEntry(newEntry)}`
    : isSameVersion
      ? `changed ${formatEntry(newEntry)}`
      : `${isDowngrade(oldEntry.version, newEntry.version) ? "downgraded" : "bumped"} ${formatEntry(oldEntry)} -> ${quoteToken(newEntry.version)}`;
  return [heading + labels.join(""), ...fieldChanges.map((change) => formatField(change, !oldEntry))].join(
    "; ",
  );
}

function formatEntry({ id, version }: LockEntry): string {
  return version === "" ? quoteToken(id) : `${quoteToken(id)} ${quoteToken(version)}`;
}

function hasInstallScript({ fields }: LockEntry): boolean {
  return INSTALL_SCRIPT_FIELDS.some((name) => fields[name] && fields[name] !== "false");
}

function hasMatchingItem(fieldChanges: FieldChange[], pattern: RegExp): boolean {
  return fieldChanges.some(({ name, removedItems, addedItems }) =>
    [...removedItems, ...addedItems].some((item) => pattern.test(`${name} ${item}`)),
  );
}

/**
 * Whether the change to field `name` removes some artifacts and adds none, as when a package drops a Python version.
 */
function isArtifactRemoval({ name, addedItems, unchangedItemCount }: FieldChange): boolean {
  return (name === "wheels" || name === "files") && addedItems.length === 0 && unchangedItemCount > 0;
}

function compareFields(
  oldEntry: LockEntry | null,
  newEntry: LockEntry,
  createFormatter: (entry: LockEntry) => ScalarFormatter,
): FieldChange[] {
  const listFieldItems = (entry: LockEntry | null, name: string): Set<string> =>
    new Set(
      entry && Object.hasOwn(entry.fields, name)
        ? listComparableItems(entry.fields[name], name, createFormatter(entry))
        : [],
    );
  const fieldNames = new Set([...Object.keys(oldEntry?.fields ?? {}), ...Object.keys(newEntry.fields)]);
  return [...fieldNames].sort().flatMap((name) => {
    const [oldItems, newItems] = [listFieldItems(oldEntry, name), listFieldItems(newEntry, name)];
    const [removedItems, addedItems] = [
      [...oldItems.difference(newItems)],
      [...newItems.difference(oldItems)],
    ];
    return removedItems.length + addedItems.length > 0
      ? { name, removedItems, addedItems, unchangedItemCount: newItems.size - addedItems.length }
      : [];
  });
}

function formatField(change: FieldChange, isNewEntry: boolean): string {
  const { name, removedItems, addedItems, unchangedItemCount } = change;
  if (isArtifactRemoval(change)) return `${name}: ${removedItems.length} removed, ${unchangedItemCount} kept`;
  const formatItems = (items: string[]): string => items.join(", ") || "∅";
  return `${quoteToken(name)}: ${isNewEntry ? "" : `${formatItems(removedItems)} -> `}${formatItems(addedItems)}`;
}
