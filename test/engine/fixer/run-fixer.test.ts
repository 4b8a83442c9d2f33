import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { getLastUserMessage } from "#/test/engine/panel/harness.ts";
import { buildLfsPointer, encodeUtf16 } from "#/test/support/file-formats.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { buildCreateEdit, buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import { runTestFixer } from "./harness.ts";

const CART_PATH = "src/cart.ts";
const HEAD_FILES = { [CART_PATH]: "const a = 1;\nconst b = 2;\nconst c = 3;\n" };
const buildDeleteEdit = (path: string) => ({ action: "delete", path, old_text: "", new_text: "" });
const buildLocation = (start: number, end = start) => ({ path: CART_PATH, side: "head", start, end });

test("related comments share a commit, and a later fix builds on an earlier one", async () => {
  const { commits, answers, model } = await runTestFixer(
    ["Rename a.", { body: "Make it ten.", location: buildLocation(1) }, "Again: Rename a."],
    {
      headFiles: HEAD_FILES,
      feedbackScripts: [
        {
          commentText: "Rename a",
          subject: "Rename",
          edits: [buildReplaceEdit(CART_PATH, "const a", "// Counted\nconst count")],
        },
        {
          commentText: "ten",
          subject: "Raise",
          edits: [buildReplaceEdit(CART_PATH, "count = 1", "count = 10")],
        },
      ],
    },
  );

  expect(answers.map(({ commitIndex }) => commitIndex)).toEqual([0, 1, 0]);
  expect(commits).toMatchObject([
    { message: "Rename\n\nIn answer to https://example.com/0\nIn answer to https://example.com/2" },
    { patches: [{ splices: [{ at: 2, remove: 1, insert: ["const count = 10;"] }] }] },
  ]);
  const [comment] = parseModelRequest(model.listRoleCalls("fixer")[1].request).listSectionEntries("Comments");
  expect(comment.code_there).toContain("1|const a = 1;");
  expect(comment.assessment).toBe("The assessor read the code.");
});

test("a change that is requested twice is applied once", async () => {
  const suggestion = { body: "Drop it.", location: buildLocation(3), threadId: "S", suggestion: "" };
  const { commits, failureReasons } = await runTestFixer(
    [
      { body: "Make it ten.", threadId: "T" },
      { body: "Make it ten.", threadId: "T", kind: "order" },
      { body: "Fix F-1", kind: "order" },
      { body: "Fix F-1", kind: "order" },
      suggestion,
      { ...suggestion, kind: "order" },
    ],
    {
      headFiles: HEAD_FILES,
      feedbackScripts: [
        { commentText: "ten", edits: [buildReplaceEdit(CART_PATH, "1;", "10;")] },
        { commentText: "F-1", edits: [buildReplaceEdit(CART_PATH, "2;", "20;")] },
        { commentText: "Drop" },
      ],
    },
  );
  expect(failureReasons).toEqual(Array(6).fill(null));
  expect(commits).toHaveLength(3);
});

test("a suggestion is not applied to a line with the same text as one that another suggestion removed", async () => {
  const { commits, failureReasons } = await runTestFixer(
    ["", "count(2);\n"].map((suggestion) => ({
      kind: "order",
      body: "",
      location: buildLocation(1),
      suggestion,
    })),
    { headFiles: { [CART_PATH]: "count();\ncount();\n" } },
  );
  expect(failureReasons).toEqual([null, "Another suggestion changes the same lines."]);
  expect(commits).toHaveLength(1);
});

test("an out-of-bounds or destructive edit is rejected together with the other edits of its fix", async () => {
  const invalidPaths = [
    "../x.ts",
    "/etc/x",
    "src/../.tribunal.yml",
    "src//x.ts",
    ".git/config",
    "a/.GIT./x",
    "a\\b",
    "",
  ];
  const protectedPaths = [
    ".github/workflows/ci.yml",
    ".GitHub/Workflows/ci.yml",
    ".tribunal.yml",
    "infra/new.tf",
  ];
  const invalidEditCases = [
    ...invalidPaths.map((path) => [buildCreateEdit(path, "x"), "is not a path inside the repository"]),
    ...protectedPaths.map((path) => [buildCreateEdit(path, "a: 1"), "is protected"]),
    [buildDeleteEdit("infra/main.tf"), "is protected"],
    ...[CART_PATH, "src", `${CART_PATH}/x`, "src/Cart.ts"].map((path) => [
      buildCreateEdit(path, "x"),
      "something is in its place",
    ]),
    [buildReplaceEdit("src/none.ts", "a", "b"), "There is no regular file"],
    [buildReplaceEdit(CART_PATH, "const z", "let z"), "old_text is not in"],
    [buildReplaceEdit(CART_PATH, "const", "let"), "more than once"],
    [buildReplaceEdit(CART_PATH, "1;", "(1;"), "would no longer parse"],
    [buildCreateEdit("new.json", "{"), "would no longer parse"],
    [buildReplaceEdit("keys.ts", "const token", "let token"), "holds a secret"],
    [buildReplaceEdit("keys.ts", '"[masked secret]"', "null"), "holds a secret"],
    [buildReplaceEdit("menu.txt", "caf", "Caf"), "is not UTF-8"],
    [buildReplaceEdit("menu.txt", "tea", "thé"), "is not UTF-8"],
    [buildCreateEdit("copy.txt", "caf\uFFFD"), "is not UTF-8"],
    [buildReplaceEdit("logo.bin", "GIF", "PNG"), "is not UTF-8"],
    [buildReplaceEdit("deploy.ps1", "old", "new"), "is in UTF-16"],
    [buildReplaceEdit("plot.ipynb", "cells", "rows"), "is a notebook"],
    [buildReplaceEdit("pay.dll", "size 1", "size 2"), "is a Git LFS pointer"],
  ];
  const { commits, failureReasons, model } = await runTestFixer(
    invalidEditCases.map((_, index) => ({ kind: "order", body: `<${index}>` })),
    {
      baseFiles: {
        "infra/main.tf": "a = 1\n",
        "keys.ts": `const token = "${githubToken}";\n`,
        "menu.txt": Buffer.from("café\ntea\n", "latin1"),
        "logo.bin": "GIF\n\0",
        "deploy.ps1": encodeUtf16("old\r\n"),
        "plot.ipynb": '{"cells": []}\n',
        "pay.dll": buildLfsPointer("a"),
      },
      headFiles: HEAD_FILES,
      policy: { protected_paths: ["infra/**"] },
      feedbackScripts: invalidEditCases.map(([edit], index) => ({
        commentText: `<${index}>`,
        edits: [buildCreateEdit("fine.txt", "x"), edit],
      })),
    },
  );

  expect(failureReasons).toEqual(invalidEditCases.map(([, reason]) => expect.stringContaining(reason)));
  expect(commits).toEqual([]);
  expect(model.listRoleCalls("inspector")).toEqual([]);
  expect(getLastUserMessage(model.listRoleCalls("fixer")[1])).toEqual([
    expect.stringContaining(invalidEditCases[0][1]),
  ]);
});

test("a fix must change between one and twenty files", async () => {
  const buildCreateEdits = (fileCount: number) =>
    Array.from({ length: fileCount }, (_, index) => buildCreateEdit(`${fileCount}/${index}.txt`, "x"));
  const { commits, failureReasons } = await runTestFixer(["<0>", "<20>", "<21>"], {
    headFiles: HEAD_FILES,
    feedbackScripts: [0, 20, 21].map((fileCount) => ({
      commentText: `<${fileCount}>`,
      edits: buildCreateEdits(fileCount),
    })),
  });
  expect(failureReasons).toEqual([
    expect.stringContaining("nothing"),
    null,
    expect.stringContaining("more than 20"),
  ]);
  expect(commits.map(({ patches }) => patches.length)).toEqual([20]);
});

test("a fix that the critic rejects is retried once with the objection", async () => {
  const { commits, failureReasons, model } = await runTestFixer(["Make it ten."], {
    headFiles: HEAD_FILES,
    feedbackScripts: [
      {
        commentText: "ten",
        edits: [buildReplaceEdit(CART_PATH, "1;", "11;")],
        inspection: { does_what_was_asked: false, reason: "That is eleven." },
      },
    ],
  });
  const attemptPrompts = model
    .listRoleCalls("fixer")
    .map(({ request }) => parseModelRequest(request).assignment);
  expect(attemptPrompts.map((text) => text.includes("That is eleven."))).toEqual([false, true]);
  expect(failureReasons).toEqual([expect.stringContaining("That is eleven.")]);
  expect(commits).toEqual([]);
});

test("a suggested patch has suggestions only if they cover the whole fix", async () => {
  const { answers, commits } = await runTestFixer(["insert", "new file", "both sides"], {
    headFiles: HEAD_FILES,
    canPush: false,
    feedbackScripts: [
      { commentText: "insert", edits: [buildReplaceEdit(CART_PATH, "2;\n", "2;\nuse(b);\n")] },
      {
        commentText: "new file",
        edits: [buildReplaceEdit(CART_PATH, "2;", "20;"), buildCreateEdit("b.ts", "use();")],
      },
      {
        commentText: "both sides",
        edits: [buildReplaceEdit(CART_PATH, "const a = 1;\n", "start();\nconst a = 1;\nend();\n")],
      },
    ],
  });
  expect(answers.map(({ offer }) => offer.suggestions)).toMatchObject([
    [{ anchor: { path: CART_PATH, line: 2 }, code: "const b = 2;\nuse(b);\n" }],
    [],
    [],
  ]);
  expect(answers[1].offer.diff).toContain("--- /dev/null\n+++ b/b.ts\n");
  expect(commits).toEqual([]);
});
