import { expect, test } from "vitest";
import { listFindingStatuses, runWithWebhooksHeld } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import {
  FIXED_TAX_SOURCE,
  listRepliesByThread,
  listRespondCalls,
  listResponseBodies,
  matchSubstring,
  NO_REVIEW_POLICY,
  RAISE_RATE_SCRIPT,
  startRespondFixture,
  submitInlineComments,
  TAX_FILES,
  TAX_PATH,
} from "./respond-fixture.ts";

const FUNCTION_NAMES = ["one", "two", "three", "four"];
const DEFECTIVE_FILES = {
  [TAX_PATH]: `${TAX_FILES[TAX_PATH]}${FUNCTION_NAMES.map((name) => `${name}(bad);\n`).join("")}`,
};
const PANEL_SCRIPT = {
  defects: FUNCTION_NAMES.map((name) => ({
    snippet: `${name}(bad)`,
    title: `Call ${name} is wrong`,
    category: "logic_error",
    // A finding is model output, so a suggestion block in it must not bypass the fixer and the critic.
    finding: { fix: "```suggestion\nsmuggled();\n```" },
  })),
  feedbackScripts: [
    RAISE_RATE_SCRIPT,
    ...FUNCTION_NAMES.map((name) => ({
      commentText: `Call ${name} is`,
      subject: name,
      edits: [buildReplaceEdit(TAX_PATH, `${name}(bad)`, `${name}(good)`)],
    })),
  ],
};

test("with only `fix_on_request`, `fix` applies to a named finding, a thread's finding, a user's comment or all open findings", async () => {
  const app = await startRespondFixture({
    ...PANEL_SCRIPT,
    policy: { respond: false, fix_on_request: true },
  });
  const pull = await app.openOwnPull(DEFECTIVE_FILES);

  await app.runAndWaitUntilIdle(submitInlineComments(pull));
  expect([listRespondCalls(app), listRepliesByThread(pull).flat()]).toEqual([[], []]);

  await runWithWebhooksHeld(
    app,
    () => pull.addComment("author", "@tribunal fix F-2: keep the call"),
    () => pull.replyToThread("colleague", getBotOutput(pull).getThreadByTitle("Call four"), "@tribunal fix"),
    () => pull.replyToThread("author", pull.threads[4], "@tribunal fix it"),
  );
  expect(app.listBotCommitSubjects(pull)).toHaveLength(3);
  expect(app.listModelRequests().find(({ role }) => role === "fixer").assignment).toContain("keep the call");
  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal fix"));

  expect(app.listBotCommitSubjects(pull)).toEqual(["two", "four", RAISE_RATE_SCRIPT.subject, "one", "three"]);
  expect(app.readFileAtHead(pull)).toBe(
    DEFECTIVE_FILES[TAX_PATH].replaceAll("bad", "good").replace("19", "20"),
  );
  expect(
    listRepliesByThread(pull).map(
      (replies) => replies.filter((body) => body.includes("**Fixed** in")).length,
    ),
  ).toEqual([1, 1, 1, 1, 1]);
  expect((await listFindingStatuses(app, pull)).slice(0, 4)).toEqual(Array(4).fill("fixed"));
  expect(pull.threads.slice(0, 4).map(({ resolved }) => resolved)).toEqual(Array(4).fill(true));
  // The recheck that confirms a reported fix adds no second reply.
  expect(listRepliesByThread(pull)[1]).toEqual([matchSubstring("**Fixed** in")]);
});

test("on a fork, a deleted fork or the default branch, a fix is suggested and no push is attempted", async () => {
  const app = await startRespondFixture({ policy: NO_REVIEW_POLICY, files: { "README.md": "# Shop\n" } });
  await app.repo.commitFiles("release", { "release.txt": "1\n" });
  const [forkPull, deletedForkPull] = [
    await app.openPull(TAX_FILES, { fork: true }),
    await app.openPull(TAX_FILES, { fork: true }),
  ];
  await deletedForkPull.deleteFork();
  const defaultBranchPull = await app.openPull(TAX_FILES, { branch: "main", base: "release" });

  for (const pull of [forkPull, deletedForkPull, defaultBranchPull]) {
    await app.runAndWaitUntilIdle(
      submitInlineComments(pull, [`${RAISE_RATE_SCRIPT.commentText} @tribunal fix`]),
    );
    expect(listRepliesByThread(pull)).toEqual([[matchSubstring("-const rate = 19;\n+const rate = 20;")], []]);
    expect(pull.threads[1]).toMatchObject({
      line: 1,
      comments: [{ body: `\`\`\`suggestion\n${FIXED_TAX_SOURCE.split("\n")[0]}\n\`\`\`` }],
    });
    expect(listResponseBodies(pull)).toEqual([matchSubstring("**1 offered.**")]);
  }
  expect(listRespondCalls(app).filter((call) => call.includes("/git/"))).toEqual([]);
});
