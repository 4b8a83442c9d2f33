import { rm } from "node:fs/promises";
import { expect, test } from "vitest";
import { iteration, pull as pullTable } from "#/db/schema/index.ts";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  buildCartSource,
  CART_PATH,
  FIXED_LINES,
  INJECTION_DEFECT,
  LEAK_DEFECT,
  ROUNDING_DEFECT,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import {
  RAISE_RATE_SCRIPT,
  startRespondFixture,
  submitInlineComments,
  TAX_PATH,
} from "#/test/scenarios/respond/respond-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";

const PREFIX_BY_LINE_KIND = { added: "+", removed: "-", context: " " };
const listDiffLines = ({ hunks }) =>
  hunks.flatMap(({ lines }) => lines.map(({ kind, text }) => PREFIX_BY_LINE_KIND[kind] + text));

test("the pull request API returns its iterations, rulings, costs and users, and its report reflects the current state", async () => {
  const app = await startCartFixture({
    defects: [INJECTION_DEFECT, ROUNDING_DEFECT, { ...LEAK_DEFECT, judge: { outcome: "drop" } }],
  });
  const pull = await app.openPull(
    buildCartFiles({ 5: BUGGY_LINES.query, 20: BUGGY_LINES.price, 35: BUGGY_LINES.timer }),
  );
  const { client, fetch } = await createUserApi(app, "maintainer");
  const { id: pullId } = await client.pulls.find({ owner: "Acme", repo: "SHOP", number: pull.number });
  await app.runAndWaitUntilIdle(
    pull.push(buildCartFiles({ 5: FIXED_LINES.query, 20: BUGGY_LINES.price, 35: BUGGY_LINES.timer })),
  );
  const action = { kind: "override", decision: "APPROVE", reason: "Rounding is agreed." };
  await app.runAndWaitUntilIdle(client.acts.take({ pullId, head: pull.head, action }));

  const pullResponse = await client.pulls.get({ pullId });
  expect(pullResponse).toMatchObject({
    head: pull.head,
    decision: "APPROVE",
    override: { actor: "maintainer", replaced: "COMMENT", reason: action.reason },
    iterations: [{ decision: "REQUEST_CHANGES" }, { decision: "COMMENT" }],
    findings: [
      { status: "fixed", history: [{ kind: "fixed", iteration: 2, byPerson: false }] },
      { status: "open", sources: [{ raisedBy: "robustness" }], critique: { opinion: "upheld" } },
      {
        status: "dropped",
        ruling: { outcome: "drop", verified: true, citations: [{ path: CART_PATH, line: 35 }] },
      },
    ],
  });
  const { calls } = await app.loadStagesAndCalls(pull);
  const totalCostUsd = calls.reduce((sum, { cost }) => sum + cost, 0) / 1e6;
  expect(pullResponse.spending).toMatchObject({ calls: calls.length, dollars: totalCostUsd });
  const stages = pullResponse.iterations.flatMap(({ stages }) => stages);
  expect(stages.reduce((sum, stage) => sum + stage.dollars, 0)).toBeCloseTo(totalCostUsd, 6);
  expect(JSON.stringify(pullResponse)).not.toContain((await app.getPullRow(pull)).nonce.slice(0, 8));

  const pageUrl = `http://tribunal.test/pulls/${pullId}`;
  expect(getBotOutput(pull).summary).toContain(`(${pageUrl})`);
  expect(
    (await app.loadPullHistory(pull)).effects.find(({ write }) => write.kind === "check").write.detailsUrl,
  ).toBe(pageUrl);

  const { turns } = await client.pulls.transcript({ pullId, iteration: 1, role: "judge", task: "1" });
  expect(turns[0].passages.at(-1)).toEqual({
    kind: "answer",
    text: expect.stringContaining('"outcome": "drop"'),
  });
  expect(JSON.stringify(turns)).not.toContain("signature");
  expect(await client.pulls.iteration({ pullId, iteration: 2 })).toMatchObject({
    policy: { mode: "decide" },
    scope: { hunks: 1, files: [{ path: CART_PATH, read: true }] },
  });
  await expect(client.pulls.iteration({ pullId, iteration: 3 })).rejects.toMatchObject({ status: 404 });

  const fetchReport = (format: string) => fetch(`/pulls/${pullId}/report?format=${format}`);
  expect(await (await fetchReport("json")).json()).toMatchObject({
    findings: [{ id: "F-2" }],
    set_aside: [{ disposition: "fixed" }, { disposition: "dropped" }],
  });
  expect((await (await fetchReport("sarif")).json()).runs[0].results).toHaveLength(1);
  expect((await fetchReport("md")).headers.get("content-disposition")).toContain("shop-1-review.md");
  expect((await (await fetchReport("pdf")).json()).data.issues).toMatchObject([{ field: "format" }]);

  // Simulates the row between the end of a review and the next sync.
  await app.db.update(pullTable).set({
    decision: null,
    check: { conclusion: null, title: "Reviewing", summary: "" },
    syncedAt: new Date(pullResponse.iterations[1].createdAt),
  });
  expect(await client.pulls.get({ pullId })).toMatchObject({
    isConcluding: true,
    status: { code: "reviewing" },
  });
  expect((await client.lists.pulls({})).items).toMatchObject([{ status: { code: "reviewing" } }]);

  await app.runAndWaitUntilIdle(pull.addComment("colleague", "/tribunal pause"));
  await app.runAndWaitUntilIdle(pull.push({ "src/new.ts": "unread();\n" }));
  expect(await (await fetchReport("json")).json()).toMatchObject({
    verdict: "INCOMPLETE",
    decision: "COMMENT",
  });
  expect(await client.pulls.get({ pullId })).toMatchObject({
    decision: null,
    isConcluding: false,
    override: null,
    isPaused: true,
    status: { code: "paused" },
  });
  expect((await client.pulls.files({ pullId })).files.map(({ path }) => path)).toEqual([
    CART_PATH,
    "src/new.ts",
  ]);
  expect(listDiffLines(await client.pulls.diff({ pullId, path: "src/new.ts" }))).toEqual(["+unread();"]);
});

test("the diff is masked, shows only what a review may read, and reports the reason when git fails", async () => {
  const unchangedLocation = {
    path: CART_PATH,
    start_line: 30,
    end_line: 30,
    line_text: "export const line30 = true;",
  };
  const app = await startCartFixture({
    files: { ...buildCartFiles({}), "old.ts": buildCartSource({ 1: "moved();" }), "README.md": "# Shop\n" },
    defects: [{ ...ROUNDING_DEFECT, finding: unchangedLocation }],
    policy: { ignore_paths: ["private/**"] },
  });
  const pull = await app.openPull({
    ...buildCartFiles({ 5: BUGGY_LINES.price, 6: `const token = "${githubToken}";` }),
    "old.ts": null,
    "[new] é.ts": buildCartSource({ 1: "renamed();" }),
    "private/notes.txt": "Not for the panel.\n",
  });
  const { client } = await createUserApi(app, "triager");
  const pullId = (await app.getPullRow(pull)).id;
  const fetchDiff = (path: string) => client.pulls.diff({ pullId, iteration: 1, path });

  const cartDiff = await fetchDiff(CART_PATH);
  expect(listDiffLines(cartDiff)).toContain('+const token = "[masked secret]";');
  expect(cartDiff.hunks.map(({ isExcerpt }) => isExcerpt)).toEqual([false, true]);
  expect(listDiffLines(cartDiff)).toContain(` ${unchangedLocation.line_text}`);
  expect(listDiffLines(await fetchDiff("[new] é.ts")).slice(0, 2)).toEqual(["-moved();", "+renamed();"]);
  expect(await fetchDiff("private/notes.txt")).toMatchObject({
    hunks: [],
    note: expect.stringContaining("No review reads"),
  });
  for (const path of ["README.md", "src", "../shop"])
    await expect(fetchDiff(path)).rejects.toMatchObject({ status: 404 });

  await rm(app.services.mirrorsDirectory, { recursive: true });
  app.github.failNext({ path: /\.git\// }, { status: 500, failureCount: 1 });
  expect((await client.pulls.files({ pullId })).files).toHaveLength(3);
  await expect(fetchDiff(CART_PATH)).rejects.toMatchObject({
    status: 503,
    message: expect.stringContaining("could not be fetched"),
  });
  expect(await fetchDiff(CART_PATH)).toEqual(cartDiff);

  await app.db.update(iteration).set({ head: "a".repeat(40) });
  await expect(fetchDiff(CART_PATH)).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining("force-push"),
  });
});

test("each fix is a patch on the previous one, and has a commit only after it is pushed", async () => {
  const secondFixScript = {
    commentText: "Still",
    subject: "Raise it again",
    edits: [buildReplaceEdit(TAX_PATH, "20", "21")],
  };
  const app = await startRespondFixture({ feedbackScripts: [RAISE_RATE_SCRIPT, secondFixScript] });
  const [pushedPull, heldPull] = [await app.openOwnPull(), await app.openOwnPull()];
  await app.runAndWaitUntilIdle(
    submitInlineComments(pushedPull, [RAISE_RATE_SCRIPT.commentText, "Still too low."]),
  );
  await app.setPolicy({ hold: ["fixes"] });
  await app.runAndWaitUntilIdle(submitInlineComments(heldPull));
  const { client } = await createUserApi(app, "triager");
  const pullId = (await app.getPullRow(pushedPull)).id;

  expect((await client.pulls.get({ pullId })).responses).toMatchObject([
    {
      push: "sent",
      comments: [0, 1].map((commitIndex) => ({ answer: { action: "FIX", commitIndex } })),
      commits: [{ paths: [TAX_PATH] }, { sha: pushedPull.head }],
    },
  ]);
  const { files } = await client.pulls.patch({ pullId, iteration: 2, index: 1 });
  expect(files.map(listDiffLines)).toEqual([["-const rate = 20;", "+const rate = 21;", " const free = 0;"]]);
  expect((await client.pulls.get({ pullId: (await app.getPullRow(heldPull)).id })).responses).toMatchObject([
    { push: "held", commits: [{ sha: null }], comments: [{ postedReply: null }] },
  ]);

  const heldPullId = (await app.getPullRow(heldPull)).id;
  const [{ id: holdId }] = (await client.lists.inbox({})).items[0].holds;
  await app.submitAction(heldPull, { kind: "reject", holdId, reason: "See https://example.com/rates" });
  const [{ postedReply }] = (await client.pulls.get({ pullId: heldPullId })).responses[0].comments;
  expect(postedReply).toContain("rejected the fix: See https://example.com/rates");
  expect(heldPull.threads.flatMap(({ comments }) => comments).map(({ body }) => body)).toContain(postedReply);
});
