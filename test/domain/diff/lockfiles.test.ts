import { expect, test } from "vitest";
import { isDowngrade } from "#/lib/domain/diff/lockfiles/downgrade.ts";
import { summarizeLockFile } from "#/lib/domain/diff/lockfiles/summarize.ts";
import { buildNpmLock, computeIntegrityHash } from "#/test/support/file-formats.ts";

const INTEGRITY_HASH = computeIntegrityHash("a");
const SHA256_CHECKSUM = "ab".repeat(32);
const PYPI_BASE_URL = `https://files.pythonhosted.org/packages/ab/cd/${"e".repeat(60)}`;

/** Each lock file has the package `left` at version 1.2.3. `source` and `checksum` are substrings of `text`. */
const LOCK_FILE_FORMATS = [
  {
    name: "npm 3",
    path: "web/package-lock.json",
    text: buildNpmLock({ left: { version: "1.2.3", integrity: INTEGRITY_HASH } }),
    source: "registry.npmjs.org",
    checksum: INTEGRITY_HASH,
  },
  {
    name: "npm 1",
    path: "npm-shrinkwrap.json",
    text: `{"lockfileVersion":1,"dependencies":{"a":{"version":"9.0.0","dependencies":{"left":{"version":"1.2.3",
"resolved":"https://registry.npmjs.org/left/-/left-1.2.3.tgz","integrity":"${INTEGRITY_HASH}"}}}}}`,
    source: "registry.npmjs.org",
    checksum: INTEGRITY_HASH,
  },
  ...["/left/1.2.3", "/left@1.2.3", "left@1.2.3"].map((key) => ({
    name: `pnpm with the key ${key}`,
    path: "pnpm-lock.yaml",
    text: `lockfileVersion: '9.0'\npackages:\n  ${key}:\n    resolution: {integrity: ${INTEGRITY_HASH}, registry: 'https://npm.example/'}\n`,
    source: "npm.example",
    checksum: INTEGRITY_HASH,
  })),
  {
    name: "Yarn classic",
    path: "yarn.lock",
    text: `# yarn lockfile v1\n\n\nleft@^1.0.0, left@^1.1.0:\n  version "1.2.3"
  resolved "https://registry.yarnpkg.com/left/-/left-1.2.3.tgz#${"c".repeat(40)}"\n  integrity ${INTEGRITY_HASH}\n`,
    source: "registry.yarnpkg.com",
    checksum: INTEGRITY_HASH,
  },
  {
    name: "Yarn Berry",
    path: "yarn.lock",
    text: `__metadata:\n  version: 8\n\n"left@npm:^1.0.0":\n  version: 1.2.3\n  resolution: "left@npm:1.2.3"
  checksum: 10c0/${SHA256_CHECKSUM}${SHA256_CHECKSUM}\n  languageName: node\n  linkType: hard\n`,
    source: "npm:1.2.3",
    checksum: SHA256_CHECKSUM,
  },
  {
    name: "Cargo",
    path: "Cargo.lock",
    text: `version = 4\n[[package]]\nname = "left"\nversion = "1.2.3"
source = "registry+https://github.com/rust-lang/crates.io-index"\nchecksum = "${SHA256_CHECKSUM}"\n`,
    source: "github.com/rust-lang",
    checksum: SHA256_CHECKSUM,
  },
  {
    name: "uv",
    path: "uv.lock",
    text: `version = 1\n[[package]]\nname = "left"\nversion = "1.2.3"\nsource = { registry = "https://pypi.org/simple" }
wheels = [{ url = "${PYPI_BASE_URL}/left-1.2.3-py3-none-any.whl", hash = "sha256:${SHA256_CHECKSUM}", size = 1 }]\n`,
    source: "files.pythonhosted.org",
    checksum: SHA256_CHECKSUM,
  },
  {
    name: "Poetry",
    path: "poetry.lock",
    text: `[[package]]\nname = "left"\nversion = "1.2.3"\nfiles = [{file = "left-1.2.3.tar.gz", hash = "sha256:${SHA256_CHECKSUM}"}]
[package.source]\ntype = "legacy"\nurl = "https://pypi.example/simple"\n`,
    source: "pypi.example",
    checksum: SHA256_CHECKSUM,
  },
  {
    name: "Go",
    path: "go.sum",
    text: `left v1.2.3 h1:${"Q".repeat(43)}=\nleft v1.2.3/go.mod h1:${"R".repeat(43)}=\n`,
    source: null,
    checksum: "Q".repeat(43),
  },
];

const changeChecksum = (text: string, checksum: string) =>
  text.replace(checksum, `${checksum.slice(0, 20)}00${checksum.slice(22)}`);
const bumpVersion = (text: string) => text.replaceAll("1.2.3", "1.3.0");

async function listChanges(path: string, oldText: string | null, newText: string | null) {
  return (await summarizeLockFile(path, oldText, newText)).filter((line) => !line.startsWith("digest "));
}

test.each(LOCK_FILE_FORMATS)(
  "$name: lists added, removed, bumped and downgraded packages, and a changed checksum",
  async (format) => {
    const { path, text, checksum } = format;
    expect(await listChanges(path, null, text)).toContainEqual(
      expect.stringMatching(/^added \S*left v?1\.2\.3; /),
    );
    expect(await listChanges(path, text, null)).toContainEqual(
      expect.stringMatching(/^removed \S*left v?1\.2\.3$/),
    );
    expect(await listChanges(path, text, bumpVersion(changeChecksum(text, checksum)))).toEqual([
      expect.stringMatching(/^bumped \S*left v?1\.2\.3 -> v?1\.3\.0$/),
    ]);
    expect(await listChanges(path, bumpVersion(changeChecksum(text, checksum)), text)).toEqual([
      expect.stringMatching(/^downgraded \S*left v?1\.3\.0 -> v?1\.2\.3$/),
    ]);
    expect(await listChanges(path, text, changeChecksum(text, checksum))).toEqual([
      expect.stringMatching(/^changed \S*left v?1\.2\.3 \[changed checksum\]; /),
    ]);
    expect(await listChanges(path, text, text.replaceAll("\n", " \r\n"))).toEqual(["no dependency changes"]);
  },
);

test.each(LOCK_FILE_FORMATS.filter(({ source }) => source))(
  "$name: shows a changed source in every kind of change",
  async (format) => {
    const { path, text, source } = format;
    const changedSourceText = text.replace(source, "other.example");
    const expected = [expect.stringMatching(/\[changed source\].*other\.example/)];
    expect(await listChanges(path, text, changedSourceText)).toEqual(expected);
    expect(await listChanges(path, text, bumpVersion(changedSourceText))).toEqual(expected);
    expect(await listChanges(path, null, changedSourceText)).toContainEqual(
      expect.stringContaining("other.example"),
    );
  },
);

test.each(LOCK_FILE_FORMATS)(
  "$name: the summary changes when only an abbreviated checksum changes",
  async ({ path, text, checksum }) => {
    expect(await summarizeLockFile(path, null, changeChecksum(text, checksum))).not.toEqual(
      await summarizeLockFile(path, null, text),
    );
  },
);

test.each([
  [{ hasInstallScript: true }, "[new install script]; hasInstallScript: ∅ -> true"],
  [
    { resolved: "https://registry.npmjs.org/other/-/other-2.0.0.tgz" },
    "-> https://registry.npmjs.org/other/-/other-2.0.0.tgz",
  ],
  [{ resolved: "https://registry.npmjs.org/left/-/left-0.1.0.tgz" }, "/left/-/left-0.1.0.tgz"],
  [{ resolved: "https://registry.npmjs.org/….tgz" }, String.raw`"https://registry.npmjs.org/\u2026.tgz"`],
  [{ resolved: "https://registry.npmj\u0455.org/left/-/left-2.0.0.tgz" }, String.raw`npmj\u0455.org`],
  [{ integrity: undefined }, "[changed checksum]; integrity: sha512-… -> ∅"],
  [{ integrity: `sha1-${"A".repeat(27)}=` }, "integrity: sha512-… -> sha1-…"],
  [{ bin: { node: "x.js" } }, "bin: ∅ -> node x.js"],
  [{ unknownField: "a\nremoved b; c" }, String.raw`unknownField: ∅ -> "a\nremoved b; c"`],
])("the summary of a version bump includes the change %j", async (fields, expected) => {
  const [oldText, newText] = [{ version: "1.0.0" }, { version: "2.0.0", ...fields }].map((packageEntry) =>
    buildNpmLock({ left: packageEntry }),
  );
  expect(await listChanges("package-lock.json", oldText, newText)).toEqual([
    expect.stringContaining(expected),
  ]);
});

test("the npm 6 section of a version 2 lock file is listed only where it differs from `packages`", async () => {
  const lockFile = JSON.parse(buildNpmLock({ left: { version: "1.0.0" } }));
  const packageEntry = lockFile.packages["node_modules/left"];
  const buildLockFileText = (legacyEntry: object) =>
    JSON.stringify({ ...lockFile, dependencies: { left: legacyEntry } });
  expect(await listChanges("package-lock.json", null, buildLockFileText(packageEntry))).toHaveLength(2);
  expect(
    await listChanges(
      "package-lock.json",
      buildLockFileText(packageEntry),
      buildLockFileText({ ...packageEntry, resolved: "https://other.example/a" }),
    ),
  ).toEqual([expect.stringMatching(/^added \(npm-6\)\/node_modules\/left .*other\.example/)]);
});

test("pnpm settings, snapshots and every YAML document are listed", async () => {
  const text = `lockfileVersion: 9\npackages: {pnpm@1.10: {}}\n---
lockfileVersion: 9\noverrides: {left: 'npm:other@1'}\nsnapshots: {left@1.0.0: {dependencies: {right: 1.10}}}\n`;
  expect(await listChanges("pnpm-lock.yaml", "lockfileVersion: 9\n", text)).toEqual([
    "added (document-1)/(settings); lockfileVersion: 9",
    "added (document-1)/pnpm 1.10",
    "changed (settings); overrides: ∅ -> left npm:other@1",
    "added (snapshot)/left 1.0.0; dependencies: right 1.10",
  ]);
});

test("removed wheels are counted, and a wheel added to an existing version is shown in full", async () => {
  const buildLockFileText = (...tags: string[]) =>
    `[[package]]\nname = "a"\nversion = "1"\nwheels = [${tags.map((tag) => `{ url = "${PYPI_BASE_URL}/a-1-${tag}-none-any.whl", hash = "sha256:${SHA256_CHECKSUM}" }`)}]`;
  expect(await listChanges("uv.lock", buildLockFileText("py2", "py3"), buildLockFileText("py3"))).toEqual([
    "changed a 1; wheels: 1 removed, 1 kept",
  ]);
  expect(await listChanges("uv.lock", buildLockFileText("py3"), buildLockFileText("py2", "py3"))).toEqual([
    expect.stringContaining(`${PYPI_BASE_URL}/a-1-py2-none-any.whl`),
  ]);
});

test.each([
  ["package-lock.json", "{}"],
  ["package-lock.json", '{"lockfileVersion":3,"packages":{"a":1}}'],
  ["pnpm-lock.yaml", "lockfileVersion: 9\na: &a [x, x]\nb: [*a, *a]\n"],
  ["pnpm-lock.yaml", "lockfileVersion: 9\npackages: {}\npackages: {}\n"],
  ["yarn.lock", "export const query = `select ` + name;\n"],
  ["Cargo.lock", "<<<<<<< HEAD\nversion = 4\n"],
  ["go.sum", "left v1.0.0\n"],
])("%s with %j cannot be summarized", async (path, text) => {
  expect(await summarizeLockFile(path, null, text)).toBe("lock_file_invalid");
  expect(await summarizeLockFile(path, text, null)).toBe("lock_file_invalid");
});

test.each([
  ["1.9.0", "1.10.0"],
  ["1.2", "1.2.1"],
  ["0.0.0", "0.0.1"],
  ["1.0.0-rc.1", "1.0.0"],
  ["1.0.0-rc.9", "1.0.0-rc.10"],
  ["2.0rc1", "2.0.0"],
  ["2.0", "2.0.post1"],
  ["v0.0.0-20220101000000-ffffffffffff", "v0.0.0-20230101000000-aaaaaaaaaaaa"],
])("version %s precedes %s", (lowerVersion, higherVersion) => {
  expect([isDowngrade(higherVersion, lowerVersion), isDowngrade(lowerVersion, higherVersion)]).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["1.0.0+2", "1.0.0+1"],
  ["1.0.0", "github:acme/left"],
])("%s to %s is not a downgrade", (oldVersion, newVersion) => {
  expect(isDowngrade(oldVersion, newVersion)).toBe(false);
});
