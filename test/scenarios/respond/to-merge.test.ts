import { expect, test } from "vitest";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { buildCreateEdit, buildReplaceEdit } from "#/test/support/scripted-fixer.ts";

const COLORS_SOURCE = "$brand: #ff6600;\n";
const STYLE_SOURCE = ".admin-bar {\n  background: #00008b;\n}\n";
const COMPONENT_SOURCE =
  'export function showsAdminBar(user: User) {\n  return user.role === "super-admin";\n}\n';
const TEST_SOURCE =
  'test("only a super admin sees the bar", () => {\n  expect(showsAdminBar({ role: "editor" })).toBe(false);\n});\n';

test("a review results in two fixes and a discussion, and the following approval results in a merge", async () => {
  const app = await startTestApp({
    files: { "src/_colors.scss": COLORS_SOURCE },
    policy: { respond: true, merge: true, merge_method: "merge", ci_wait_seconds: 0 },
    feedbackScripts: [
      {
        commentText: "design tokens",
        assessment: { kind: "style", is_project_standard: true },
        subject: "Use a design token for the admin bar",
        edits: [
          buildReplaceEdit("src/_colors.scss", COLORS_SOURCE, `${COLORS_SOURCE}$admin-bar: #00008b;\n`),
          buildReplaceEdit("src/container.scss", "#00008b", "$admin-bar"),
        ],
      },
      {
        commentText: "a service",
        assessment: {
          kind: "best_practice",
          benefit: 2,
          effort: 4,
          reply: "One value does not need a service yet.",
        },
      },
      {
        commentText: "tests for",
        subject: "Test who sees the admin bar",
        edits: [buildCreateEdit("src/container.test.ts", TEST_SOURCE)],
      },
    ],
  });
  const { repo } = app;
  const pull = await app.openPull(
    { "src/container.scss": STYLE_SOURCE, "src/container.ts": COMPONENT_SOURCE },
    { branch: "claude/admin-bar" },
  );
  const initialHead = pull.head;

  await app.runAndWaitUntilIdle(
    pull.submitReview("colleague", {
      event: "REQUEST_CHANGES",
      body: "Please add tests for the super admin role.",
      comments: [
        { path: "src/container.scss", line: 2, body: "Do not hardcode colours. Use the design tokens." },
        { path: "src/container.ts", line: 1, body: "Consider a service for the admin bar's configuration." },
      ],
    }),
  );

  const fixCommits = repo.listCommits(pull.head).slice(0, 2);
  const findCommitBySubject = (subject: string) =>
    fixCommits.find(({ message }) => message.startsWith(subject));
  expect(fixCommits).toMatchObject([
    { author: "tribunal[bot]", verified: true },
    { author: "tribunal[bot]", verified: true, parents: [initialHead] },
  ]);
  expect(findCommitBySubject("Use a design token")?.message).toContain(
    `In answer to ${pull.url}#discussion_r`,
  );
  expect(pull.threads.map(({ comments }) => comments.slice(1).map(({ body }) => body))).toEqual([
    [expect.stringContaining(`**Fixed** in ${findCommitBySubject("Use a design token")?.sha}`)],
    ["💬 One value does not need a service yet."],
  ]);
  const responseReviews = getBotOutput(pull).reviews.filter(({ body }) =>
    body.includes("2 fixed, 1 discussed"),
  );
  expect(responseReviews).toMatchObject([
    { body: expect.stringContaining(`**Fixed** in ${findCommitBySubject("Test who")?.sha}`) },
  ]);

  await app.runAndWaitUntilIdle(pull.reportCheck({ name: "build", conclusion: "success" }));
  expect(pull.state).toBe("open");
  expect(getBotOutput(pull).summary).toContain("`colleague` requested changes");

  await app.runAndWaitUntilIdle(
    pull.submitReview("colleague", { event: "APPROVE", body: "Good reasoning. Approved!" }),
  );

  expect(pull).toMatchObject({ state: "merged", mergedBy: "tribunal[bot]" });
  expect(repo.listCommits("main")[0]?.parents[1]).toBe(fixCommits[0]?.sha);
  const readFileOnMain = (path: string) => repo.readFile("main", path)?.content.toString();
  expect(readFileOnMain("src/_colors.scss")).toBe("$brand: #ff6600;\n$admin-bar: #00008b;\n");
  expect(readFileOnMain("src/container.scss")).toBe(".admin-bar {\n  background: $admin-bar;\n}\n");
  expect(readFileOnMain("src/container.test.ts")).toBe(TEST_SOURCE);
  expect(readFileOnMain("src/container.ts")).toBe(COMPONENT_SOURCE);

  const { feedback, acts } = await app.loadPullHistory(pull);
  expect(feedback.map(({ action }) => action).toSorted()).toEqual(["ACKNOWLEDGE", "DISCUSS", "FIX", "FIX"]);
  expect(acts).toContainEqual(
    expect.objectContaining({ kind: "approve", actor: "colleague", head: pull.head }),
  );
});
