import { createEntry, type LockEntry } from "./entry.ts";

const CHECKSUM_LINE_PATTERN = /^(\S+)\s+(v[^\s/]+)(\/go\.mod)?\s+(h\d+:\S+)$/;

/** Parses `text` as `go.sum` or `go.work.sum`. A version has a checksum of its `go.mod`, of its content, or both. */
export function parseGoSum(text: string): LockEntry[] {
  const checksums = text.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    const [, name, version, goModSuffix, hash] = CHECKSUM_LINE_PATTERN.exec(line.trim()) ?? [];
    if (!name)
      throw new SyntaxError(
        `Line ${index + 1} of the lock file is ${JSON.stringify(line.slice(0, 80))}, expected "module version hash"`,
      );
    return { name, version, value: { of: goModSuffix ? "go.mod" : "content", hash } };
  });
  return Map.groupBy(checksums, ({ name, version }) => `${name} ${version}`)
    .values()
    .flatMap((versionChecksums) => {
      const checksumValues = versionChecksums.map(({ value }) => value);
      return versionChecksums
        .slice(0, 1)
        .map(({ name, version }) => createEntry(name, name, version, { checksum: checksumValues }));
    })
    .toArray();
}
