import { expect, test } from "vitest";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import { generateLines, listReviewAndCheckStates, UNCHECKED_INPUT_DEFECT, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

const buildDefect = (snippet: string, title: string, findingOverrides = {}): SeededDefect => ({
  snippet,
  title,
  category: "logic_error",
  finding: findingOverrides,
});

test("a finding is never anchored to a wrong line, and is posted even without an anchor", async () => {
  const stepsSource = generateLines(60, (lineNumber) => `step(${lineNumber});`);
  const app = await startSmallPanelApp({
    files: { "src/steps.ts": stepsSource },
    defects: [
      buildDefect("first()", "Outside the diff", { start_line: 20, end_line: 20, line_text: "step(20);" }),
      buildDefect("second()", "Across two hunks", { end_line: 55 }),
      { ...buildDefect("step(5)", "A step is gone"), side: "base" },
      buildDefect("third()", "A bracket stays open", { suggestion: "if (ready) { third();" }),
      { ...UNCHECKED_INPUT_DEFECT, reviewer: "robustness" },
    ],
  });

  const pull = await app.openPull({
    "src/steps.ts": stepsSource
      .replace("step(5)", "first()")
      .replace("step(35)", "second()")
      .replace("step(56)", "third()"),
  });
  expect(pull.threads).toHaveLength(2);
  const { reviews, getThreadByTitle } = getBotOutput(pull);
  expect(reviews[0].body).toMatch(/Outside the diff · `src\/steps.ts:20`/);
  expect(reviews[0].body).toMatch(/Across two hunks · `src\/steps.ts:35-55`/);
  expect(getThreadByTitle("A step is gone")).toMatchObject({ side: "LEFT", line: 5 });
  expect(getThreadByTitle("A bracket stays open").comments[0].body).toContain("```ts\nif (ready) { third();");

  const body = { message: "Unprocessable Entity", errors: ["Line could not be resolved"] };
  app.github.failNext({ method: "POST", path: /reviews$/ }, { status: 422, body });
  const rejectedReviewPull = await app.openPull(UNSAFE_FILES);
  expect(listReviewAndCheckStates(rejectedReviewPull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(rejectedReviewPull.threads).toEqual([]);
  expect(getBotOutput(rejectedReviewPull).reviews[0].body).toContain(UNCHECKED_INPUT_DEFECT.title);
});

test("findings after the thirtieth are listed in the body, and an oversized body links to the full report", async () => {
  const defectNumbers = Array.from({ length: 70 }, (_, index) => index + 1);
  const longText = "żółw ".repeat(200);
  const app = await startTestApp({
    defects: defectNumbers.map((number) => ({
      ...buildDefect(`call(${number})`, `Defect ${number}.`, {
        claim: longText,
        evidence: longText,
        fix: longText,
      }),
      reviewer: REVIEWERS[number % REVIEWERS.length],
    })),
  });

  const pull = await app.openPull(
    Object.fromEntries(defectNumbers.map((number) => [`src/${number}.ts`, `call(${number});\n`])),
  );

  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(pull.threads).toHaveLength(30);
  const [{ body }] = getBotOutput(pull).reviews;
  expect(Buffer.byteLength(body)).toBeLessThan(65_536);
  const [, path] = /\[Read the whole\]\(http:\/\/tribunal.test(\/pulls\/.+?)\)/.exec(body);
  const [readerApi, anonymousApi] = [await createUserApi(app, "triager"), await createUserApi(app, null)];
  const postedText = [
    (await (await readerApi.fetch(path)).json()).text,
    ...pull.threads.map(({ comments }) => comments[0].body.split("<details>")[0]),
  ].join();
  expect(postedText.match(/Defect \d+\./g).sort()).toEqual(
    defectNumbers.map((number) => `Defect ${number}.`).sort(),
  );
  expect([(await anonymousApi.fetch(path)).status, (await readerApi.fetch(`${path}a`)).status]).toEqual([
    401, 404,
  ]);
});

test("a change of over 300 files and 20,000 lines is reviewed in parts, and the coverage is reported", async () => {
  const app = await startSmallPanelApp();
  const fileEntries = Array.from({ length: 320 }, (_, fileIndex) => [
    `lib/${fileIndex}.ts`,
    generateLines(64, (lineNumber) => `use(${fileIndex}, ${lineNumber});`),
  ]);

  const requestCount = app.github.requests.length;

  const pull = await app.openPull({ ...Object.fromEntries(fileEntries), ...UNSAFE_FILES });

  const partRequests = app.listModelRequests().filter(({ role }) => role === "robustness");
  expect(partRequests.length).toBeGreaterThan(1);
  expect(partRequests.flatMap(({ lines }) => lines)).toHaveLength(320 * 64 + 1);
  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(getBotOutput(pull).summary).toContain("read 321 of 321 changed files, in full");
  const apiRequests = app.github.requests.slice(requestCount).filter(({ kind }) => kind !== "git");
  expect(apiRequests.length).toBeLessThanOrEqual(12);
});
