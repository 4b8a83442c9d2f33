import { expect, test } from "vitest";
import { createCodeTools } from "#/lib/engine/agent/tools.ts";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

async function loadToolRunner(baseFiles) {
  const { maskedRepository } = await loadBrief({ baseFiles, headFiles: { "changed.txt": "changed\n" } });
  const tools = createCodeTools(maskedRepository);
  return (name, input) => tools.find((tool) => tool.name === name).run(input);
}

test("search shows surrounding lines, ranks source before tests and prose, and lists skipped minified files", async () => {
  const runTool = await loadToolRunner({
    "README.md": "addTax\n",
    "a.test.ts": "addTax();\n",
    "bundle.js": `${"a();".repeat(500)}addTax();${"b();".repeat(500)}\n`,
    "dist/index.js": "addTax();\n",
    "many/a.test.ts": "roundCents();\n".repeat(60),
    "many/z.ts": "roundCents();\n",
    "secret.min.js": `send("${githubToken}");\n`,
    "tax.ts": "one\ntwo\nthree\nfour\naddTax();\nsix\nseven\neight\nnine\n",
  });

  expect((await runTool("search", { text: "addTax" })).split("\n")).toEqual([
    ...['=== "tax.ts"', "1|one", "2|two", "3|three", "4|four", "5:addTax();"],
    ...["6|six", "7|seven", "8|eight", "9|nine"],
    ...['=== "a.test.ts"', "1:addTax();", '=== "README.md"', "1:addTax"],
    ...['=== "dist/index.js"', "1:addTax();"],
    expect.stringMatching(/minified files were skipped, such as "bundle.js"/),
  ]);
  expect(await runTool("search", { text: "addTax", under: "bundle.js" })).toMatch(
    /\n1:….{120}addTax.{114}…$/,
  );
  expect(await runTool("search", { text: "roundCents" })).toMatch(/^=== "many\/z.ts".*There are more/s);
  expect(await runTool("search", { text: githubToken.slice(0, 8) })).toBe("Nothing was found.");
});

test("find_definition and find_references resolve a name through the imports of the given file", async () => {
  const runTool = await loadToolRunner({
    "calendar.ts": "export function createEvent() {}\n",
    "long.ts": `export function runSteps() {\n${"  step();\n".repeat(130)}}\n`,
    "audit.ts": "/** Never throws. */\nexport function createEvent(kind) {}\n",
    "book.ts": 'import { createEvent } from "./calendar";\ncreateEvent();\n',
    "log.ts": 'import { createEvent as record } from "./audit";\nrecord(1);\n',
    "invite.ts": 'import { createEvent } from "ics";\ncreateEvent({});\n',
  });
  const findDefinition = (name, path) => runTool("find_definition", { name, path });

  expect(await findDefinition("createEvent", "book.ts")).toBe(
    "calendar.ts:1-1\n1|export function createEvent() {}",
  );
  expect(await findDefinition("record", "log.ts")).toBe(
    "audit.ts:1-2\n1|/** Never throws. */\n2|export function createEvent(kind) {}",
  );
  expect(await findDefinition("runSteps")).toContain("Lines 121-132 are not shown");
  expect(await findDefinition("createEvent", "invite.ts")).toContain("may come from a library");
  expect(await findDefinition("createEvent", undefined)).toMatch(/^audit.ts.*\ncalendar.ts/s);
  const referencesText = await runTool("find_references", { name: "createEvent", path: "calendar.ts" });
  expect(referencesText.match(/^[\w.]+:\d/gm)).toEqual(["book.ts:1", "book.ts:2", "calendar.ts:1"]);
  expect(referencesText).toContain("refers to something else there: 4.");
});

test("find_definition shows a constructor once, and lists the members that it truncates", async () => {
  const runTool = await loadToolRunner({
    "cart.py": `class Cart:\n  def __init__(self):\n    pass\n  def load(self):\n${"    step()\n".repeat(120)}  def total(self):\n    return 1\n`,
  });

  const definitionText = await runTool("find_definition", { name: "Cart" });
  expect(definitionText.match(/__init__/g)).toHaveLength(1);
  expect(definitionText).toMatch(/members: Cart.load \(4-124\), Cart.total \(125-126\)\.\]$/);
  expect(await runTool("find_definition", { name: "Cart.total" })).toMatch(/^cart.py:125-126\n/);
  expect(await runTool("find_definition", { name: "Cart.Cart" })).toMatch(/^cart.py:2-3\n/);
});
