import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { buildNumberedLines } from "#/test/domain/diff/changes.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  captureReviewedLines,
  FIXED_LINES,
  listFindingStatuses,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { expectBlocked, MERGE_ON_LABEL_POLICY } from "./expect-blocked.ts";

/** Builds a 60-line file whose content is unique to `name`, so that git detects each rename. */
const buildSource = (name: string, edits = {}) => buildNumberedLines(60, edits).replaceAll("line", name);
const BASE_FILES = { ...buildCartFiles({}), "vendor/modules.txt": "# example.com/a v1.0.0\n" };

test("unread files are listed and prevent a merge by label, and each is reviewed in full once it is readable", async () => {
  const app = await startCartFixture({
    files: { ...BASE_FILES, "vendor/base.ts": buildSource("base"), "app/vendor/layout.tsx": "layout();\n" },
    policy: MERGE_ON_LABEL_POLICY,
  });
  await app.setPolicy({ ignore_paths: ["src/ignored.ts"] });
  const injectedSource = buildSource("users", { 30: BUGGY_LINES.query });
  const pull = await app.openPull({
    "src/yarn.lock": buildSource("lock"),
    "src/ignored.ts": buildSource("ignored"),
    "vendor/users.ts": injectedSource,
    ...buildCartFiles({ 1: FIXED_LINES.query }),
  });

  await app.runAndWaitUntilIdle(pull.addLabel("maintainer", "auto-merge-allowed"));
  const unreadSection = expect.stringMatching(
    /\*\*3 files not read\*\*\n\n.*- `vendor\/users.ts`: vendored/s,
  );
  expect(getBotOutput(pull).check).toMatchObject({ conclusion: "success", summary: unreadSection });
  expect(getBotOutput(pull).reviews).toMatchObject([{ state: "APPROVED", body: unreadSection }]);
  expect(pull.state).toBe("open");

  await app.setPolicy({});
  await pull.removeLabel("maintainer", "auto-merge-allowed");
  const reviewedLines = await captureReviewedLines(app, () =>
    pull.push({
      "src/yarn.lock": null,
      "src/lock.ts": buildSource("lock"),
      "vendor/users.ts": null,
      "src/users.ts": injectedSource,
      "vendor/base.ts": null,
      "src/base.ts": buildSource("base"),
      "src/ignored.ts": buildSource("ignored", { 60: "edited();" }),
      // This directory is only named like a vendor directory.
      "app/vendor/page.tsx": buildSource("page"),
    }),
  );
  expect(reviewedLines).toHaveLength(5 * 60);
  await expectBlocked(app, pull);
  expect(getBotOutput(pull).summary).toContain("`vendor/base.ts`: vendored");
});

test("coverage stored by release 0.1 excludes no hunks, and coverage from the next review does", async () => {
  const app = await startCartFixture();
  const pull = await app.openPull({ "src/users.ts": buildNumberedLines(60) });
  await app.db.execute(sql`update iteration set coverage = jsonb_set(coverage, '{version}', '1')`);
  const reviewAppendedLine = (lineCount) =>
    captureReviewedLines(app, () => pull.push({ "src/users.ts": buildNumberedLines(lineCount) }));

  expect(await reviewAppendedLine(61)).toHaveLength(61);
  expect(await reviewAppendedLine(62)).toHaveLength(21);
});

test("a secret pushed to an unread file blocks, is raised once, and is fixed by its removal", async () => {
  const app = await startCartFixture({ files: BASE_FILES, policy: MERGE_ON_LABEL_POLICY });
  app.panel.defects = [
    { title: "The change commits a GitHub token", snippet: "token =", reviewer: "nobody" },
  ];
  const pull = await app.openPull({
    "vendor/a.go": "package a\n",
    ...buildCartFiles({ 1: FIXED_LINES.query }),
  });
  const callCount = app.model.calls.length;

  await app.runAndWaitUntilIdle(pull.push({ "vendor/a.go": `package a\nvar token = "${githubToken}"\n` }));
  await expectBlocked(app, pull);
  expect(getBotOutput(pull).summary).toContain("The change commits a GitHub token");
  expect(new Set(app.listModelRequests(callCount).map(({ role }) => role))).toEqual(
    new Set(["critic", "judge"]),
  );

  await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 2: FIXED_LINES.price })));
  expect(await listFindingStatuses(app, pull)).toEqual(["open"]);

  await app.runAndWaitUntilIdle(pull.push({ "vendor/a.go": "package a\n" }));
  expect(await listFindingStatuses(app, pull)).toEqual(["fixed"]);
  expect(JSON.stringify([app.model.calls, app.github.requests])).not.toContain(githubToken);
});
