import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CorruptMirrorError, SizeLimitError } from "#/lib/adapters/git/errors.ts";
import { spawnGitInLauncher } from "#/lib/adapters/git/launcher/client.ts";
import { openMirror } from "#/lib/adapters/git/mirror.ts";
import { listChangedLines } from "#/test/domain/diff/changes.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";

const ACCESS_TOKEN = "made-up-token";
const AUTHORIZATION_HEADER = `Basic ${btoa(`x-access-token:${ACCESS_TOKEN}`)}`;

async function startHttpServer(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/repository.git`;
}

function serveGit(dir) {
  return startHttpServer((request, response) => {
    if (request.headers.authorization !== AUTHORIZATION_HEADER) return response.writeHead(401).end();
    const isRefAdvertisement = request.method === "GET";
    const git = spawn(
      "git",
      ["upload-pack", "--stateless-rpc", ...(isRefAdvertisement ? ["--advertise-refs"] : []), dir],
      {
        env: { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" },
      },
    );
    response.setHeader(
      "content-type",
      `application/x-git-upload-pack-${isRefAdvertisement ? "advertisement" : "result"}`,
    );
    if (!isRefAdvertisement) request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
}

async function createMirrorFixture() {
  const repository = createRepository();
  const origin = { ...repository, base: repository.commitFiles({ a: "1\n" }) };
  const head = origin.commitFiles({ a: "2\n" });
  const dir = join(createTemporaryDirectory(), "mirrors/1.git");
  const url = await serveGit(origin.dir);
  const getToken = vi.fn(async () => ACCESS_TOKEN);
  const openTestMirror = (commits, overrides) =>
    openMirror({ dir, url, getToken, commits, spawn: spawnGitInLauncher, ...overrides });
  const readChange = async () =>
    listChangedLines(await (await openTestMirror([head])).readDiff(origin.base, { commit: head }));
  const getObjectPath = (revision) =>
    join(dir, "objects", origin.runGit("rev-parse", revision).replace(/^../, "$&/"));
  return { origin, head, dir, getToken, openTestMirror, readChange, getObjectPath };
}

function overwriteFile(filePath, content) {
  rmSync(filePath, { force: true });
  mkdirSync(dirname(filePath), { recursive: true });
  writeFileSync(filePath, content);
}

test("concurrent calls fetch once, and an ancestor needs no fetch", async () => {
  const { origin, getToken, openTestMirror, readChange } = await createMirrorFixture();
  expect(await Promise.all([readChange(), readChange(), readChange()])).toEqual(Array(3).fill(["-1", "+2"]));
  await openTestMirror([origin.base]);
  expect(getToken).toHaveBeenCalledOnce();
});

test("an old head stays readable after a force-push", async () => {
  const { origin, head, dir, openTestMirror } = await createMirrorFixture();
  await openTestMirror([head]);
  origin.runGit("reset", "--hard", origin.base);
  const forcePushedSha = origin.commitFiles({ a: "3\n" });
  await openTestMirror([forcePushedSha]);
  origin.runGit("reflog", "expire", "--expire=now", "--all");
  origin.runGit("gc", "--prune=now");
  origin.runGit("--git-dir", dir, "gc", "--prune=now");

  expect(
    listChangedLines(
      await (await openTestMirror([head, forcePushedSha])).readDiff(head, { commit: forcePushedSha }),
    ),
  ).toEqual(["-2", "+3"]);
});

test("a mirror recovers from the partial state of a killed fetch", async () => {
  const { origin, head, dir, openTestMirror, readChange, getObjectPath } = await createMirrorFixture();
  await openTestMirror([origin.base]);
  overwriteFile(
    getObjectPath(head),
    readFileSync(getObjectPath(head).replace(dir, join(origin.dir, ".git"))),
  );
  overwriteFile(join(dir, `refs/kept/${head}.lock`), "");
  mkdirSync(`${dir}.lock`);
  utimesSync(`${dir}.lock`, 1, 1);
  expect(await readChange()).toEqual(["-1", "+2"]);
});

test.each([
  ["its HEAD is missing", ({ dir }) => rmSync(join(dir, "HEAD"))],
  ["its config is corrupt", ({ dir }) => overwriteFile(join(dir, "config"), "[")],
  ["a blob is missing", ({ getObjectPath }) => rmSync(getObjectPath("HEAD:a"))],
  ["a commit object is empty", ({ getObjectPath }) => overwriteFile(getObjectPath("HEAD"), "")],
])("a mirror is rebuilt when %s", async (_, corruptMirror) => {
  const mirror = await createMirrorFixture();
  await mirror.readChange();
  corruptMirror(mirror);
  expect(await mirror.readChange()).toEqual(["-1", "+2"]);
});

test.each(["HEAD~:a", "HEAD~^{tree}", "HEAD~"])(
  "a mirror is rebuilt after a read detects a corrupt %s",
  async (name) => {
    const { readChange, getObjectPath } = await createMirrorFixture();
    await readChange();
    overwriteFile(getObjectPath(name), "garbage");
    await readChange().catch(() => {});
    expect(await readChange()).toEqual(["-1", "+2"]);
  },
);

test.each([
  ["corrupt", (filePath) => overwriteFile(filePath, "garbage")],
  ["missing", (filePath) => rmSync(filePath)],
])("a search fails on a %s file, and finds it once the mirror is rebuilt", async (_, corruptMirror) => {
  const { head, openTestMirror, getObjectPath } = await createMirrorFixture();
  const openHead = async () => (await openTestMirror([head])).getSnapshot({ commit: head });
  const corruptSnapshot = await openHead();
  corruptMirror(getObjectPath("HEAD:a"));
  await expect(corruptSnapshot.search({ text: "2", maxHitCount: 9 })).rejects.toThrow(CorruptMirrorError);
  await expect(corruptSnapshot.findWords(["2"])).rejects.toThrow(CorruptMirrorError);
  expect((await (await openHead()).search({ text: "2", maxHitCount: 9 })).hits).toHaveLength(1);
});

test("a mirror over its size limit is recreated, and is rejected and removed if it is still too large", async () => {
  const { origin, head, dir, openTestMirror } = await createMirrorFixture();
  const generateRandomText = () => randomBytes(1e6).toString("base64");
  const firstSha = origin.commitFiles({ big: generateRandomText() });
  origin.runGit("reset", "--hard", head);
  const [secondSha, thirdSha] = [
    origin.commitFiles({ big: generateRandomText() }),
    origin.commitFiles({ big: generateRandomText() }),
  ];
  const sizeLimitOptions = { maxBytes: 1.7e6 };

  await openTestMirror([firstSha], sizeLimitOptions);
  const mirror = await openTestMirror([secondSha], sizeLimitOptions);
  expect(await mirror.resolveCommit(secondSha)).toBe(secondSha);
  await expect(mirror.resolveCommit(firstSha)).rejects.toThrow();
  await expect(openTestMirror([thirdSha], sizeLimitOptions)).rejects.toThrow(SizeLimitError);
  expect(existsSync(dir)).toBe(false);
});

test("a running fetch is aborted once the received data exceeds the size limit", async () => {
  const { head, dir, openTestMirror } = await createMirrorFixture();
  const url = await startHttpServer(() =>
    overwriteFile(join(dir, "objects/pack/tmp_pack_arriving"), randomBytes(20_000)),
  );
  await expect(openTestMirror([head], { url, maxBytes: 10_000 })).rejects.toThrow("TRIBUNAL_MAX_MIRROR_GB");
});

test("a failed fetch reports its cause and keeps the mirror", async () => {
  const { head, getToken, openTestMirror } = await createMirrorFixture();
  await openTestMirror([head]);
  const unknownCommits = ["1".repeat(40)];
  await expect(openTestMirror(unknownCommits)).rejects.toThrow("not our ref");
  await expect(openTestMirror(unknownCommits, { getToken: async () => "expired" })).rejects.toThrow(
    "rejected the access token",
  );
  await expect(openTestMirror(["--all"])).rejects.toThrow("not a full commit SHA");
  getToken.mockClear();
  await openTestMirror([head]);
  expect(getToken).not.toHaveBeenCalled();
});

test("the token does not leak into a file, an error or a redirect", async () => {
  const { head, dir, openTestMirror } = await createMirrorFixture();
  const echoUrl = await startHttpServer((request, response) =>
    response
      .setHeader("content-type", "application/x-git-upload-pack-advertisement")
      .end(
        `0${(8 + ACCESS_TOKEN.length + AUTHORIZATION_HEADER.length).toString(16).padStart(3, "0")}ERR ${ACCESS_TOKEN}${request.headers.authorization}`,
      ),
  );
  await expect(openTestMirror([head], { url: echoUrl })).rejects.toThrow(/\*\*\*Basic \*\*\*$/);

  const handleRedirect = vi.fn((_, response) => response.end());
  const location = await startHttpServer(handleRedirect);
  const url = await startHttpServer((_, response) => response.writeHead(302, { location }).end());
  await expect(openTestMirror([head], { url })).rejects.toThrow("302");
  expect(handleRedirect).not.toHaveBeenCalled();

  await openTestMirror([head]);
  for (const entry of readdirSync(dir, { withFileTypes: true }).filter((directoryEntry) =>
    directoryEntry.isFile(),
  )) {
    expect(readFileSync(join(dir, entry.name), "utf8")).not.toMatch(/made-up-token|Basic/);
  }
});

test("a stalled fetch can be aborted, and releases the mirror's lock", async () => {
  const { head, openTestMirror, readChange } = await createMirrorFixture();
  const abortController = new AbortController();
  const url = await startHttpServer(() => abortController.abort(new Error("Paused")));
  await expect(openTestMirror([head], { url, signal: abortController.signal })).rejects.toThrow("Paused");
  expect(await readChange()).toEqual(["-1", "+2"]);
});
