import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { buildLfsPointer, buildNpmLock } from "#/test/support/file-formats.ts";
import { addMergeLabel, reapplyMergeLabel, reportPassingCheck, startMergeFixture } from "./merge-fixture.ts";

const LOCKFILE_PATH = "package-lock.json";
const OTHER_HOST_DEFECT = {
  snippet: "packages.example",
  title: "left comes from another host",
  category: "security_vulnerability",
};

/**
 * Builds a lock file with every package at `version`. The entry of the package `left` follows 60 others, and has
 * `leftOverrides` applied.
 */
function buildLockFile(version: string, leftOverrides = {}) {
  const otherEntries = Array.from({ length: 60 }, (_, index) => [`a${index}`, { version }]);
  return buildNpmLock({ ...Object.fromEntries(otherEntries), left: { version, ...leftOverrides } });
}

test("a reformatted lock file needs no model call, and an entry from another host blocks until it is reverted", async () => {
  const app = await startMergeFixture({
    files: { [LOCKFILE_PATH]: buildLockFile("1.0.0") },
    defects: [OTHER_HOST_DEFECT],
  });
  const pull = await app.openPullWithActions(
    { files: { [LOCKFILE_PATH]: buildLockFile("1.1.0"), "a.ts": "// A\n" } },
    reportPassingCheck,
  );
  expect(app.listModelRequests()[0].diff).toContain("|bumped node_modules/left 1.0.0 -> 1.1.0\n");
  expect(pull.reviews.at(-1)).toMatchObject({ state: "APPROVED" });
  expect(getBotOutput(pull).summary).toContain("`package-lock.json`: lock file, as a computed list");

  let callCount = app.model.calls.length;
  await app.runActions(pull, () =>
    pull.push({ [LOCKFILE_PATH]: JSON.stringify(JSON.parse(buildLockFile("1.1.0"))) }),
  );
  expect(app.listModelRequests(callCount)).toEqual([]);

  const resolvedUrl = "https://packages.example/left/-/left-1.1.0.tgz";
  await app.runActions(
    pull,
    () => pull.push({ [LOCKFILE_PATH]: buildLockFile("1.1.0", { resolved: resolvedUrl }) }),
    addMergeLabel,
    reportPassingCheck,
  );
  expect(pull.reviews.map(({ state }) => state)).toEqual(["DISMISSED", "DISMISSED", "CHANGES_REQUESTED"]);
  expect(pull.reviews.at(-1).body).toMatch(/left comes from another host.* · `package-lock\.json`\n/);
  expect(pull.threads).toEqual([]);
  app.expectUnmerged(pull, "The review requests changes");

  await app.runActions(pull, () => pull.push({ [LOCKFILE_PATH]: buildLockFile("1.1.0") }));
  callCount = app.model.calls.length;
  await app.runActions(
    pull,
    () => pull.push({ [LOCKFILE_PATH]: buildLockFile("1.0.0") }),
    reapplyMergeLabel,
    reportPassingCheck,
  );
  expect(app.listModelRequests(callCount)[0].diff).toMatch(
    /# Taken back.*downgraded node_modules\/left 1\.1\.0 -> 1\.0\.0/s,
  );
  app.expectMerged(pull);
});

test("the merge label alone does not merge an unread LFS object, snapshot or lock file", async () => {
  const app = await startMergeFixture({ files: { "pay.dll": buildLfsPointer("old") } });
  const snapshot = `[\n${'  { "column": "id", "type": "integer", "notNull": true },\n'.repeat(6_000)}  {}\n]\n`;
  const pull = await app.openPullWithActions(
    {
      files: {
        "db/0001.sql": "alter table orders\n  add column note text;\n",
        "db/meta/0001_snapshot.json": snapshot,
        "Gemfile.lock": "GEM\n",
        "pay.dll": buildLfsPointer("new"),
      },
    },
    addMergeLabel,
    reportPassingCheck,
  );
  app.expectUnmerged(pull, "did not read `Gemfile.lock`, `db/meta/0001_snapshot.json`, `pay.dll`");
  expect(getBotOutput(pull).summary).toContain("`pay.dll`: Git LFS object");
  expect(getBotOutput(pull).summary).toContain(
    "0001_snapshot.json`: data file that is too large to read in full",
  );
  expect(app.listModelRequests().map(({ lines }) => lines.map(({ path }) => path))).toEqual([
    ["db/0001.sql", "db/0001.sql"],
  ]);
});

test("a change with no reviewable files is reported as not reviewed, and is neither approved nor merged", async () => {
  const app = await startMergeFixture({ files: { "pay.dll": buildLfsPointer("old") } });
  const pull = await app.openPullWithActions(
    {
      files: {
        "pay.dll": buildLfsPointer("new"),
        "logo.png": Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
      },
    },
    addMergeLabel,
    reportPassingCheck,
  );

  expect(pull.reviews).toMatchObject([
    { state: "COMMENTED", body: expect.stringContaining("**Not reviewed** at") },
  ]);
  expect(await app.getPullRow(pull)).toMatchObject({
    decision: "COMMENT",
    check: { conclusion: "skipped", title: "Not reviewed" },
  });
  expect((await app.loadPullHistory(pull)).iterations).toMatchObject([{ decision: "COMMENT" }]);
  expect(JSON.stringify([getBotOutput(pull).summary, pull.reviews[0].body])).not.toMatch(
    /approved|No open issues|was reviewed|in full/,
  );
  expect(getBotOutput(pull).summary).toMatch(/2 files not read.*`logo.png`: binary/s);
  expect(getBotOutput(pull).check.conclusion).toBe("skipped");
  app.expectUnmerged(pull, "**Not reviewed**");
  expect(app.model.calls).toEqual([]);
});
