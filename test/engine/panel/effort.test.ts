import { expect, test } from "vitest";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { isDocumentation } from "#/lib/engine/panel/select-reviewers.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { getLastUserMessage, runTestPanel } from "./harness.ts";

const LIST_FILES_CALL = { name: "list_files", input: { containing: "guard" } };

test("effort sets the thinking level and the tool turn limit, and every level receives the full diff", async () => {
  const observationsPerLevel = [];
  for (const effort of ["quick", "deep"]) {
    const { model, failures } = await runTestPanel({
      policy: { effort },
      interceptRequest: ({ role, turn }) =>
        role === "spec" && turn <= 4 ? { toolCalls: [LIST_FILES_CALL] } : undefined,
    });
    const lastCall = model.listRoleCalls("spec").at(-1);
    expect(failures).toEqual([]);
    observationsPerLevel.push([
      lastCall.request.output_config.effort,
      getLastUserMessage(lastCall)[0],
      parseModelRequest(lastCall.request).diff,
    ]);
  }

  expect(observationsPerLevel).toEqual([
    ["low", expect.stringContaining("used all your tool turns"), expect.stringContaining("canActivate")],
    ["high", "src/auth.guard.ts", observationsPerLevel[0][2]],
  ]);
});

test("the performance reviewer is skipped for a documentation change, and the skip is recorded", async () => {
  const headFiles = { "docs/guide.md": "# Guide\n" };
  const {
    model,
    skipped: skippedReviewers,
    reviewers,
    events,
    walkthrough,
    verdict,
  } = await runTestPanel({
    headFiles,
  });

  const skipReason = "Only documentation changed.";
  expect([verdict, reviewers.length, model.calls.length, walkthrough.length]).toEqual(["PASS", 4, 4, 1]);
  expect(skippedReviewers).toEqual([{ reviewer: "performance", reason: skipReason }]);
  expect(events).toContainEqual({
    part: 1,
    role: "performance",
    task: "",
    status: "skipped",
    lines: [skipReason],
  });

  const singleReviewerResult = await runTestPanel({
    headFiles,
    policy: { skip_reviewers: ["robustness", "standards", "contracts", "spec"] },
  });
  expect(singleReviewerResult.reviewers).toEqual(["performance"]);
  const sourceText = "export const limit = 10;\n";
  const renameResult = await runTestPanel({
    baseFiles: { "a.ts": sourceText },
    headFiles: { "a.ts": null, "docs/a.md": sourceText },
  });
  expect(renameResult.skipped).toEqual([]);
});

test("prompts, rule files and code are not documentation", () => {
  const documentationPaths = ["README.md", "pkg/CHANGELOG.md", "LICENSE", "docs/guide/install.rst"];
  const otherPaths = [
    ...[
      "AGENTS.md",
      "docs/REVIEW.md",
      "docs/prompts/triage.md",
      ".claude/commands/README.md",
      "src/triage.md",
    ],
    ...["docs/conf.py", "docs/page.mdx", "docs/requirements.txt", "readme.ts", "docs/SKILL.md"],
  ];
  expect(
    [...documentationPaths, ...otherPaths].filter((path) => isDocumentation(path, DEFAULT_POLICY)),
  ).toEqual(documentationPaths);
});
