import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { dumpDatabase } from "#/test/support/dump.ts";
import { buildCreateEdit, buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import {
  listRepliesByThread,
  matchSubstring,
  NO_REVIEW_POLICY,
  RAISE_RATE_SCRIPT,
  startRespondFixture,
  submitInlineComments,
  TAX_FILES,
  TAX_PATH,
  WRONG_RATE_COMMENT,
} from "./respond-fixture.ts";

const formatSuggestion = (lines: string) => `Like so:\r\n\`\`\`suggestion\r\n${lines}\`\`\``;

test("a fix commit changes only the edited bytes, and no secret is stored", async () => {
  const originalFiles = {
    "crlf.txt": "one\r\nold\r\nthree\r\n",
    "mixed.txt": "one\nold\r\nthree\n",
    "bom.txt": "\xEF\xBB\xBFold\n",
    "latin1.txt": "caf\xE9\nold\n",
    "open-ended.txt": "one\nold",
    "app/[id] é.txt": "old\n",
    "run.sh": "#!/bin/sh\nold\n",
    "keys.ts": `const token = "${githubToken}";\nold();\n`,
  };
  const buildFileEntry = (path: string, text: string) => ({
    content: Buffer.from(text, "latin1"),
    mode: path === "run.sh" ? "100755" : "100644",
  });
  const deleteEdit = { action: "delete", path: "README.md", old_text: "", new_text: "" };
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    feedbackScripts: [
      {
        commentText: "Renew",
        edits: [
          ...Object.keys(originalFiles).map((path) => buildReplaceEdit(path, "old", "newer")),
          deleteEdit,
        ],
      },
      {
        commentText: "Again",
        edits: Object.keys(originalFiles).map((path) => buildReplaceEdit(path, "newer", "newest")),
      },
      { commentText: "Like so" },
    ],
  });
  const pull = await app.openOwnPull({
    ...TAX_FILES,
    ...Object.fromEntries(
      Object.entries(originalFiles).map(([path, text]) => [path, buildFileEntry(path, text)]),
    ),
  });
  const secretSuggestion = { path: "keys.ts", line: 2, body: formatSuggestion(`use("${githubToken}");\r\n`) };
  await app.runAndWaitUntilIdle(
    submitInlineComments(pull, [`Renew these, and ${githubToken}.`, "Again.", secretSuggestion]),
  );

  expect(listRepliesByThread(pull)).toEqual(
    ["✅", "✅", "holds a secret"].map((text) => [matchSubstring(text)]),
  );
  for (const [path, text] of Object.entries(originalFiles))
    expect(app.repo.readFile(pull.head, path), path).toEqual(
      buildFileEntry(path, text.replace("old", "newest")),
    );
  expect(app.repo.readFile(pull.head, "README.md")).toBeNull();

  const serializedOutput = JSON.stringify([await dumpDatabase(app.db), app.model.calls]);
  expect(serializedOutput).toContain("Renew these, and [masked secret]");
  expect(serializedOutput).not.toContain(githubToken);
});

test("a suggestion block is applied verbatim or not at all", async () => {
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    feedbackScripts: [{ commentText: "Like so" }],
  });
  const lines = Array.from({ length: 9 }, (_, index) => `use(${index + 1});\r\n`);
  const pull = await app.openOwnPull({
    [TAX_PATH]: lines.join(""),
    "notes.txt": "one\ntwo\n",
    ".tribunal.yml": "{}\n",
  });

  app.github.webhooks.hold();
  await submitInlineComments(pull, [
    { startLine: 1, line: 2, body: formatSuggestion("first('$&');\r\n\tsecond();  \r\nthird();\r\n") },
    { line: 4, body: formatSuggestion("") },
    { startLine: 6, line: 7, body: formatSuggestion("both();\r\n") },
    { line: 7, body: formatSuggestion("seventh();\r\n") },
    { line: 9, body: formatSuggestion("use(9;\r\n") },
    { path: "notes.txt", line: 2, body: formatSuggestion("late\r\n") },
    { path: ".tribunal.yml", body: formatSuggestion("mode: observe\r\n") },
  ]);
  await pull.push({ "notes.txt": "one\nmoved on\n" });
  app.github.webhooks.release();
  await app.waitUntilIdle();

  expect(listRepliesByThread(pull).flat()).toEqual(
    ["✅", "✅", "the same lines", "✅", "would no longer parse", "have changed", "is protected"].map(
      matchSubstring,
    ),
  );
  expect(app.readFileAtHead(pull)).toBe(
    "first('$&');\r\n\tsecond();  \r\nthird();\r\nuse(3);\r\nuse(5);\r\nuse(6);\r\nseventh();\r\nuse(8);\r\nuse(9);\r\n",
  );
  expect(app.readFileAtHead(pull, "notes.txt")).toBe("one\nmoved on\n");
  expect(app.listModelRequests().filter(({ role }) => role === "fixer")).toEqual([]);
});

test("a fix that cannot be applied gets a reply with the reason, and the branch is unchanged", async () => {
  const failureCases = [
    [{ edits: [buildReplaceEdit(TAX_PATH, "19", "(19")] }, "would no longer parse"],
    [
      { edits: RAISE_RATE_SCRIPT.edits, inspection: { does_nothing_else: false, reason: "It does more." } },
      "It does more.",
    ],
    [{ declineReason: "It takes a decision on pricing." }, "It takes a decision on pricing."],
    [{ edits: [buildCreateEdit(".github/workflows/ci.yml", "on: push")] }, "is protected"],
    [{ edits: [buildCreateEdit("link", "x")] }, "link is a symbolic link"],
    [{ edits: [buildCreateEdit("link/x.txt", "x")] }, "link is a symbolic link"],
    [{ edits: [buildCreateEdit("vendor/lib", "x")] }, "vendor/lib is a submodule"],
    [{ edits: [buildCreateEdit("vendor/lib/x.txt", "x")] }, "vendor/lib is a submodule"],
  ];
  const feedbackScripts = failureCases.map(([feedbackScript], index) => ({
    commentText: `<${index}>`,
    ...feedbackScript,
  }));
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    files: {
      link: { mode: "120000", content: "src" },
      "vendor/lib": { mode: "160000", content: "1".repeat(40) },
    },
    feedbackScripts: [...feedbackScripts, RAISE_RATE_SCRIPT],
  });
  const pull = await app.openOwnPull();
  const initialHead = pull.head;
  await app.runAndWaitUntilIdle(
    submitInlineComments(
      pull,
      feedbackScripts.map(({ commentText }) => commentText),
    ),
  );

  for (const failingRole of ["assessor", "fixer", "inspector"]) {
    const error = { status: 400, type: "invalid_request_error", message: `No ${failingRole} today` };
    app.panel.interceptRequest = ({ role }) => (role === failingRole ? { error } : undefined);
    await app.runAndWaitUntilIdle(submitInlineComments(pull));
  }
  app.panel.interceptRequest = () => undefined;
  app.repo.protectBranch(pull.branch);
  await app.runAndWaitUntilIdle(submitInlineComments(pull, [WRONG_RATE_COMMENT]));
  await app.runSweep();

  const reasons = [
    ...failureCases.map(([, reason]) => reason),
    ...["No assessor today", "No fixer today", "No inspector today", "GitHub refused the commit"],
  ];
  expect(listRepliesByThread(pull)).toEqual(reasons.map((reason) => [matchSubstring(reason)]));
  expect(listRepliesByThread(pull).flat()).toEqual(
    reasons.map(() => matchSubstring("Not done, so this needs attention.")),
  );
  expect(app.repo.getBranchTip(pull.branch)).toBe(initialHead);
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([matchSubstring("could not do all")]);
});
