import { isRecord, type LockEntry, omitFields } from "./entry.ts";

/** Formats one scalar. `key` is the name of the field that contains `value`. */
export type ScalarFormatter = (value: string, key: string) => string;

const PLAIN_TOKEN_PATTERN = /^[\w@/.:^~*+=#%?&|<()!-]+$/;
const CHECKSUM_KEYS = new Set(["integrity", "checksum", "hash"]);
const CHECKSUM_PATTERN = /^((?:sha\d+|md5|h\d)[-:]|\d+c?\d*\/|)[A-Za-z\d+/=]{27,128}$/;
const PYPI_DIRECTORY_PATTERN =
  /^(https:\/\/files\.pythonhosted\.org\/packages\/)[\da-f]{2}\/[\da-f]{2}\/[\da-f]{60}\/$/;
const ARTIFACT_METADATA_FIELDS = ["size", "upload-time", "upload_time"];

/**
 * Returns `text` as printable ASCII, quoted if it contains a separator. Text from a lock file therefore cannot
 * spoof another list item, an abbreviation ("…") or, with homoglyphs, another name.
 */
export function quoteToken(text: string): string {
  if (PLAIN_TOKEN_PATTERN.test(text)) return text;
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Replaces with "…" the digits of a checksum, and the part of a location that only repeats `name` and `version`. */
export function createAbbreviator({ name, version }: LockEntry): ScalarFormatter {
  const tarballPath = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  return (value, key) => {
    const checksumPrefix = CHECKSUM_KEYS.has(key) ? CHECKSUM_PATTERN.exec(value)?.[1] : undefined;
    if (checksumPrefix !== undefined) return `${checksumPrefix}…`;
    if (key === "resolution" && value === `${name}@npm:${version}`) return "…@npm:…";
    if (key === "url" || key === "file") return abbreviateDistribution(value, name, version);
    // Yarn classic appends the tarball's SHA-1.
    const url = value.replace(/#[\da-f]{40}$/, "");
    if (key === "resolved" && url.endsWith(tarballPath))
      return `${quoteToken(url.slice(0, -tarballPath.length))}/….tgz`;
    return quoteToken(value);
  };
}

function abbreviateDistribution(location: string, name: string, version: string): string {
  const directory = location.slice(0, location.lastIndexOf("/") + 1);
  const [, distributionName = "", fileVersion, extension] =
    /^([\w.-]{1,200}?)-(\d[\w.+!]*?)(?:(?:-[\w.]+){3,4}(?=\.whl))?(\.whl|\.tar\.gz|\.zip)$/.exec(
      location.slice(directory.length, directory.length + 256),
    ) ?? [];
  const normalizeName = (text: string): string => text.toLowerCase().replace(/[-_.]+/g, "-");
  const isOwnFile = fileVersion === version && normalizeName(distributionName) === normalizeName(name);
  if (!isOwnFile || location.length > directory.length + 256) return quoteToken(location);
  return `${directory && quoteToken(PYPI_DIRECTORY_PATTERN.exec(directory)?.[1] ?? directory)}…${extension}`;
}

/** Splits the value of field `key` into items that can be compared separately: array elements and object leaves. */
export function listComparableItems(value: unknown, key: string, formatScalar: ScalarFormatter): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value) && value.length > 0)
    return value.map((item) => formatValue(item, key, formatScalar));
  if (!isRecord(value) || Object.keys(value).length === 0) return [formatValue(value, key, formatScalar)];
  const isArtifact = "hash" in value && ("url" in value || "file" in value);
  const fields = isArtifact ? omitFields(value, ARTIFACT_METADATA_FIELDS) : value;
  return Object.keys(fields)
    .sort()
    .flatMap((name) =>
      listComparableItems(fields[name], name, formatScalar).map((item) => `${quoteToken(name)} ${item}`),
    );
}

function formatValue(value: unknown, key: string, formatScalar: ScalarFormatter): string {
  if (Array.isArray(value))
    return `[${value.map((item) => formatValue(item, key, formatScalar)).join(", ")}]`;
  if (!isRecord(value)) return formatScalar(String(value), key);
  return `{${Object.keys(value).length > 0 ? listComparableItems(value, key, formatScalar).join(", ") : ""}}`;
}
