import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import {
  buildPemBody,
  buildPemMarker,
  generateAlphanumeric,
  githubToken,
} from "#/test/adapters/secret-scanning/fakes.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { getLastUserMessage, runTestPanel, type TestPanelOptions } from "./harness.ts";

const CART_CHANGE = {
  baseFiles: { "src/cart.ts": "const total = 1;\nconst subtotal = 2;\n", "docs/cart.md": "The total.\n" },
  headFiles: { "src/cart.ts": "const total = 3;\nconst subtotal = 2;\n" },
  message: "Raise the total",
};

/** Returns the tool results that a reviewer of `change` receives for `calls`. */
async function runToolCalls(
  calls: [name: string, input: Record<string, unknown>][],
  change: TestPanelOptions = CART_CHANGE,
) {
  const toolCalls = calls.map(([name, input]) => ({ name, input }));
  const { model, verdict } = await runTestPanel({
    ...change,
    interceptRequest: ({ role, turn }) =>
      role === "spec" && turn === 1 ? { toolCalls, unchecked: true } : undefined,
  });
  expect(verdict).toBe("PASS");
  return {
    toolResults: getLastUserMessage(model.listRoleCalls("spec")[1]),
    requestsJson: JSON.stringify(model.calls.map(({ request }) => request)),
  };
}

test("every tool shows the code under review", async () => {
  const { toolResults } = await runToolCalls([
    ["read_file", { path: "src/cart.ts", start_line: 2 }],
    ["read_file", { path: "src/cart.ts", end_line: 1, side: "base" }],
    ["search", { text: "total", under: "src" }],
    ["search", { text: "total", under: "src", whole_word: true }],
    ["search", { text: "t.tal" }],
    ["find_references", { name: "total" }],
    ["find_definition", { name: "cart.subtotal" }],
    ["find_definition", { name: "(" }],
    ["list_files", { containing: "docs/" }],
    ["read_diff", { path: "src/cart.ts" }],
    ["history", { path: "src/cart.ts" }],
  ]);

  expect(toolResults).toEqual([
    "2|const subtotal = 2;\n[The file has 2 lines.]",
    "1|const total = 1;\n[The file has 2 lines.]",
    '=== "src/cart.ts"\n1:const total = 3;\n2:const subtotal = 2;',
    '=== "src/cart.ts"\n1:const total = 3;\n2|const subtotal = 2;',
    "Nothing was found.",
    "src/cart.ts:1 (definition): const total = 3;\ndocs/cart.md:1: The total.",
    "src/cart.ts:2-2\n2|const subtotal = 2;",
    "No definition was found. Try find_references.",
    "docs/cart.md",
    expect.stringContaining("-old 1|const total = 1;\n+1|const total = 3;"),
    expect.stringMatching(/^\w{8} \S+ Raise the total\n\w{8} \S+ Start$/),
  ]);
});

test("a narrow search shows more context and whole functions, and find_definition prefers the file at path", async () => {
  const padding = "step\n".repeat(20);
  const { toolResults } = await runToolCalls(
    [
      ["search", { text: "needle", under: "single.txt" }],
      ["search", { text: "needle", under: "many.txt" }],
      ["search", { text: "def long(" }],
      ["find_definition", { name: "from_row", path: "src/user.rs" }],
      ["find_definition", { name: "render", path: "surface.py" }],
    ],
    {
      ...CART_CHANGE,
      baseFiles: {
        "single.txt": `${padding}needle\n${padding}`,
        "many.txt": `${padding}needle\n`.repeat(15),
        "long.py": `def long():\n${"  step()\n".repeat(30)}  return last\nother = 1\n`,
        "log.py": "class Log:\n  def render(self):\n    pass\n",
        "surface.py":
          "from log import Log\nclass Surface:\n  def __init__(self):\n    self.log = Log()\n  def render(self):\n    self.log.render()\n",
        "src/order.rs": "impl Order {\n  pub fn from_row() {}\n}\n",
        "src/user.rs": "impl User {\n  pub fn from_row() {}\n}\n",
      },
    },
  );

  expect(toolResults).toEqual([
    expect.stringMatching(/^=== "single.txt"\n6\|step\n.*\n36\|step$/s),
    expect.stringMatching(/^=== "many.txt"\n18\|step\n/),
    expect.stringMatching(/^=== "long.py"\n1:def long.*\n32\| {2}return last$/s),
    "src/user.rs:2-2\n2|  pub fn from_row() {}\n[Other definitions with this name: src/order.rs:2-2.]",
    expect.stringMatching(/^surface.py:5-6\n.*\nlog.py:2-3\n/s),
  ]);
});

test("an invalid tool call returns an error to the model, and the review continues", async () => {
  const { toolResults } = await runToolCalls([
    ["run_tests", {}],
    ["read_file", { file: "src/cart.ts" }],
    ["read_file", { path: "src" }],
    ["read_file", { path: "src/cart.ts", end_line: -1 }],
    ["search", { text: "" }],
    ["search", { text: "two\nlines" }],
    ["search", { text: "a\0b" }],
    ["read_diff", { path: "docs/cart.md" }],
  ]);

  const expectedErrorFragments = [
    "no tool named",
    "at path",
    "no file src",
    "before start_line",
    "at text",
    "one line",
    "NUL",
    "not among",
  ];
  expect(toolResults).toEqual(
    expectedErrorFragments.map((errorFragment) =>
      expect.stringMatching(new RegExp(`^Error: .*${errorFragment}`, "s")),
    ),
  );
});

test("no tool reads outside the tracked files", async () => {
  const outsideDirectory = createTemporaryDirectory();
  writeFileSync(join(outsideDirectory, "notes.txt"), "private words\n");
  const paths = [
    join(outsideDirectory, "notes.txt"),
    `../${basename(outsideDirectory)}/notes.txt`,
    ".git/config",
  ];
  const { toolResults } = await runToolCalls(
    paths.flatMap((path) => [
      ["read_file", { path }],
      ["search", { text: "r", under: path }],
      ["history", { path }],
    ]),
  );

  expect(toolResults).toEqual(
    paths.flatMap(() => [
      expect.stringMatching(/^Error: There is no file/),
      'Not searched: "under" is not the path of a file or directory.',
      "Nothing was found.",
    ]),
  );
});

test("long results are truncated and marked as truncated", async () => {
  const baseFiles = { "long.txt": "again\n".repeat(500), "wide.txt": "wide ".repeat(6_000) };
  const { toolResults } = await runToolCalls(
    [
      ["read_file", { path: "long.txt" }],
      ["read_file", { path: "wide.txt" }],
      ["search", { text: "again" }],
    ],
    { ...CART_CHANGE, baseFiles },
  );

  expect(toolResults).toEqual([
    expect.stringMatching(/\n400\|again\n\[The file has 500 lines.\]$/),
    expect.stringMatching(/more characters left out\]$/),
    expect.stringMatching(/\n50:again\n\[There are more/),
  ]);
});

test("a model that never stops calling tools is prompted for a final response, and then its stage fails", async () => {
  const { model, verdict, failures } = await runTestPanel({
    interceptRequest: ({ role }) =>
      role === "spec" ? { toolCalls: [{ name: "list_files", input: { containing: "guard" } }] } : undefined,
  });
  const calls = model.listRoleCalls("spec");

  expect(getLastUserMessage(calls[9])).toEqual(["src/auth.guard.ts"]);
  expect(getLastUserMessage(calls[10])).toEqual([
    "src/auth.guard.ts",
    expect.stringContaining("Give your answer now"),
  ]);
  expect(getLastUserMessage(calls[11])).toEqual([expect.stringContaining("Give your answer now")]);
  expect(calls).toHaveLength(16);
  expect(failures).toMatchObject([{ reason: "The model did not answer within 16 turns." }]);
  expect(verdict).toBe("INCOMPLETE");
});

test("no secret reaches the model from any source", async () => {
  const buildTextWithSecret = (sourceName: string) => `${sourceName} ${githubToken}\n`;
  const { requestsJson } = await runToolCalls(
    [
      ["read_file", { path: "untouched.txt" }],
      ["read_file", { path: "a.ts", side: "base" }],
      ["search", { text: "untouched" }],
      ["find_references", { name: "untouched" }],
      ["find_definition", { name: "defined" }],
      ["read_diff", { path: "a.ts" }],
      ["history", { path: "a.ts" }],
    ],
    {
      baseFiles: {
        "a.ts": buildTextWithSecret("removed"),
        "untouched.txt": buildTextWithSecret("untouched"),
        "b.ts": `const defined = \`${buildTextWithSecret("defined")}\`;`,
        "AGENTS.md": buildTextWithSecret("guideline"),
        ".agents/skills/typescript/SKILL.md": `---\npaths: "*.ts"\n---\n${buildTextWithSecret("skill")}`,
        "docs/design-docs/spec.md": buildTextWithSecret("spec"),
      },
      headFiles: { "a.ts": buildTextWithSecret("added") },
      message: buildTextWithSecret("history"),
      task: buildTextWithSecret("task"),
      pullMetadata: {
        title: buildTextWithSecret("title"),
        description: buildTextWithSecret("description"),
        commits: [buildTextWithSecret("commit")],
        issues: [{ number: 1, title: "Sign in", body: buildTextWithSecret("issue") }],
        discussion: [{ author: "author", about: null, body: buildTextWithSecret("comment") }],
      },
    },
  );

  expect(requestsJson).not.toContain(githubToken.slice(4));
  for (const sourceName of "removed added untouched defined guideline skill spec history task title description commit issue comment".split(
    " ",
  ))
    expect(requestsJson).toContain(`${sourceName} ${SECRET_MASK}`);
});

test("a search neither shows a line of a key nor confirms a guessed secret", async () => {
  const lastLine = `${generateAlphanumeric(22, "end")}==`;
  const privateKeyPem = [buildPemMarker("BEGIN"), ...buildPemBody({ lastLine }), buildPemMarker("END")].join(
    "\n",
  );
  const { toolResults } = await runToolCalls(
    [
      ["search", { text: "==" }],
      ["search", { text: githubToken.slice(0, 8) }],
    ],
    { ...CART_CHANGE, baseFiles: { "deploy.pem": privateKeyPem, "token.txt": githubToken } },
  );

  expect(toolResults).toEqual(["Nothing was found.", "Nothing was found."]);
});
