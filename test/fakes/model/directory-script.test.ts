import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  buildCachedTextBlock,
  buildObjectSchema,
  buildOutputFormat,
  buildTextBlock,
  buildUserMessage,
  connectFakeModel,
} from "#/test/adapters/model/fixtures.ts";
import { createDirectoryScript } from "./index.ts";

async function createDirectoryFixture(existingFileNames = []) {
  const directory = mkdtempSync(join(tmpdir(), "tribunal-model-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const writeTestFile = (name, content) => writeFileSync(join(directory, name), content);
  for (const name of existingFileNames) writeTestFile(name, '{"text": "Stale"}');
  const { callModel } = await connectFakeModel(createDirectoryScript(directory));

  /** Resolves once the response has started, which is before the answer file exists. */
  const startRequest = (role) =>
    new Promise((resolve) => {
      const messages = [buildUserMessage([buildCachedTextBlock("The brief"), buildTextBlock(role)])];
      const fields = {
        system: "The rules",
        messages,
        ...buildOutputFormat(buildObjectSchema({ ok: { type: "boolean" } })),
      };
      const answer = callModel(fields, { onStart: () => resolve({ answer }) });
    });
  return {
    startRequest,
    writeTestFile,
    readTestFile: (name) => readFileSync(join(directory, name), "utf8"),
    listTestFiles: () => readdirSync(directory),
  };
}

test("requests reference one copy of their prefix, and each gets its own response", async () => {
  const { startRequest, readTestFile, writeTestFile, listTestFiles } = await createDirectoryFixture();
  const firstRequest = await startRequest("You are the critic");
  const secondRequest = await startRequest("You are the judge");

  expect(listTestFiles()).toEqual(["001.request.md", "002.request.md", "prefix-001-1.md", "prefix-001-2.md"]);
  expect(readTestFile("prefix-001-1.md")).toContain("The rules");
  expect(readTestFile("prefix-001-2.md")).toContain("The brief");
  expect(readTestFile("002.request.md")).toMatch(/prefix-001-1.md, then prefix-001-2.md.*You are the judge/s);
  expect(readTestFile("002.request.md")).not.toContain("The brief");

  writeTestFile("002.answer.json", '{"json": {"ok": false}}');
  expect((await secondRequest.answer).content[1].text).toBe('{"ok":false}');
  writeTestFile("001.answer.json", '{"json": {"ok": true}}');
  expect((await firstRequest.answer).content[1].text).toBe('{"ok":true}');
});

test("an invalid answer file produces an error file, and can be corrected", async () => {
  const { startRequest, readTestFile, writeTestFile, listTestFiles } = await createDirectoryFixture();
  const { answer } = await startRequest("You are the judge");

  writeTestFile("001.answer.json", '{"json": {"ok": "yes"}}');
  await expect.poll(() => readTestFile("001.error.txt")).toContain("/ok must be boolean");
  writeTestFile("001.answer.json", '{"json": {"ok": true}}');
  expect((await answer).stopReason).toBe("end_turn");
  expect(listTestFiles()).not.toContain("001.error.txt");
});

test("the responses of an earlier run are not reused", async () => {
  const { startRequest, writeTestFile } = await createDirectoryFixture(["001.request.md", "001.answer.json"]);
  const { answer } = await startRequest("You are the judge");
  writeTestFile("002.answer.json", '{"text": "Fresh"}');
  expect((await answer).content[1].text).toBe("Fresh");
});
