import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  INJECTION_DEFECT,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import {
  listRepliesByThread,
  NO_REVIEW_POLICY,
  RAISE_RATE_SCRIPT,
  startRespondFixture,
  submitInlineComments,
  TAX_PATH,
} from "#/test/scenarios/respond/respond-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { buildErrorMatcher, createDashboardClient } from "./dashboard-client.ts";

test("a held review is posted with a user's edits, which are escaped", async () => {
  const app = await startCartFixture({
    defects: [{ ...INJECTION_DEFECT, finding: { suggestion: FIXED_LINES.query } }],
    policy: { hold: ["REQUEST_CHANGES"] },
  });
  const writerClient = await createDashboardClient(app, "colleague");
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.query }));
  const [hold] = await writerClient.listHolds(pull);
  expect(hold).toMatchObject({
    of: "review",
    decision: "REQUEST_CHANGES",
    findings: [{ title: INJECTION_DEFECT.title, wasRejected: false }],
  });

  const buildReleaseAction = (findingNumber) => ({
    kind: "release",
    holdId: hold.id,
    reason: "Thanks for this.",
    wordings: [
      {
        finding: findingNumber,
        title: "Bind the id",
        fix: "Use a parameter.",
        claim: "<!-- tribunal:v1 summary --> ![x](http://a.test/x)",
      },
    ],
  });
  await expect(writerClient.submitAction(pull, buildReleaseAction(2))).rejects.toMatchObject(
    buildErrorMatcher(409, "does not contain F-2"),
  );
  const titleOnlyAction = { ...buildReleaseAction(1), wordings: [{ finding: 1, title: "Only the title" }] };
  expect(JSON.stringify(await writerClient.previewAction(pull, titleOnlyAction))).toContain("Only the title");
  await writerClient.submitAction(pull, buildReleaseAction(1));

  const { reviews, summary, getThreadByTitle } = getBotOutput(pull);
  expect(reviews).toMatchObject([
    {
      state: "CHANGES_REQUESTED",
      body: expect.stringContaining("**Edited and released** by `colleague`: Thanks"),
    },
  ]);
  expect(getThreadByTitle("Bind the id").comments[0].body).toContain("\\<!-- tribunal:v1 summary --> !\\[x]");
  expect(getThreadByTitle("Bind the id").comments[0].body).not.toContain(FIXED_LINES.query);
  expect(summary).not.toContain(INJECTION_DEFECT.title);
  expect((await app.loadPullHistory(pull)).findings[0].original.title).toBe(INJECTION_DEFECT.title);
  expect(await writerClient.listHolds(pull)).toEqual([]);
  await expect(writerClient.submitAction(pull, buildReleaseAction(1))).rejects.toMatchObject(
    buildErrorMatcher(409, "is not pending"),
  );
  expect((await app.loadPullHistory(pull)).acts).toMatchObject([{ kind: "release", actor: "colleague" }]);
  expect(getBotOutput(pull).check.conclusion).toBe("failure");

  await writerClient.submitAction(pull, { kind: "dismiss", finding: 1, reason: "Only staff reach it." });
  expect(getBotOutput(pull).summary).toContain("Bind the id: dismissed");
});

test("a held fix is pushed with a user's edits, and the original is stored", async () => {
  const feedbackScripts = [
    { ...RAISE_RATE_SCRIPT, subject: "Raise the rate to 20", fixDescription: "The rate is now 20." },
  ];
  const app = await startRespondFixture({
    policy: { ...NO_REVIEW_POLICY, hold: ["fixes"] },
    feedbackScripts,
  });
  const writerClient = await createDashboardClient(app, "colleague");
  const pull = await app.openOwnPull();
  await app.runAndWaitUntilIdle(submitInlineComments(pull));
  const [hold] = await writerClient.listHolds(pull);
  expect(hold.changes).toMatchObject([{ path: TAX_PATH, line: 1, removes: 1, lines: ["const rate = 20;"] }]);

  const buildReleaseAction = (path, code = "const rate = 21;") => ({
    kind: "release",
    holdId: hold.id,
    rewrites: [{ commit: 0, path, line: 1, lines: ["// Since January", code] }],
  });
  await expect(
    writerClient.submitAction(pull, buildReleaseAction(".github/workflows/ci.yml")),
  ).rejects.toMatchObject(buildErrorMatcher(409, "has no change at"));
  await expect(
    writerClient.submitAction(pull, buildReleaseAction(TAX_PATH, "const rate = (21;")),
  ).rejects.toMatchObject(buildErrorMatcher(409, "would no longer parse"));
  await writerClient.submitAction(pull, buildReleaseAction(TAX_PATH));

  expect(app.readFileAtHead(pull)).toBe("// Since January\nconst rate = 21;\nconst free = 0;\n");
  const { message } = app.repo.listCommits(pull.head)[0];
  expect(message).toMatch(/^Address review feedback in tax.ts\n\nIn answer to \S+\n\nEdited by colleague/);
  expect(listRepliesByThread(pull)).toEqual([
    [
      `✅ **Fixed** in ${pull.head}.\n\nEdited by \`colleague\` before it was pushed: Address review feedback in tax.ts`,
    ],
  ]);
  const { detail } = (await app.loadPullHistory(pull)).acts.find(({ kind }) => kind === "release");
  expect(detail.hold.original[0].patches[0].splices[0].insert).toEqual(["const rate = 20;"]);
});
