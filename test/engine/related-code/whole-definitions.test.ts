import { expect, test } from "vitest";
import { isStatement } from "#/lib/engine/related-code/dependent-lines.ts";
import { isInformativeDefinition } from "#/lib/engine/related-code/informative-definition.ts";
import { findLeadingLine } from "#/lib/engine/related-code/leading-lines.ts";
import { compareSignatures, isAffectedCall } from "#/lib/engine/related-code/signature-change.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

function buildDefinitionVersion(code, definitionOverrides = {}) {
  const sourceLines = code.split("\n");
  const headerEnd =
    Math.max(
      sourceLines.findIndex((line) => /[{:]$/.test(line)),
      0,
    ) + 1;
  const definition = {
    name: "run",
    kind: "function",
    start: 1,
    nameLine: 1,
    headerEnd,
    end: sourceLines.length,
  };
  return { definition: { ...definition, ...definitionOverrides }, sourceLines };
}

test("a changed function is one excerpt up to 200 lines, and a used definition includes its doc comment", async () => {
  const buildSource = (lineCount, statement) =>
    `function run() {\n${"  prepare();\n".repeat(9)}  order = ${statement};\n${"  finish(order);\n".repeat(lineCount - 12)}}\n`;
  const buildFiles = (statement) => ({
    "short.js": buildSource(200, statement),
    "long.js": buildSource(201, statement),
  });
  const { brief } = await loadBrief({
    baseFiles: {
      ...buildFiles("start()"),
      "send.js": "\n/** Retries once. */\nfunction sendOrder() {\n  post() || post();\n}\n",
    },
    headFiles: buildFiles("await sendOrder()"),
  });

  expect(brief.spans.map(({ path, start, end }) => `${path}:${start}-${end}`).toSorted()).toEqual([
    "long.js:1-40",
    "send.js:2-5",
    "short.js:1-200",
  ]);
});

test.each([
  ["new Message(text)", ["defines Message, which the diff calls"]],
  ["text instanceof Message", []],
])("the constructor excerpts for %j are %j", async (expression, expected) => {
  const buildSource = (printedExpression) =>
    `class Shop {\n  void run() {\n    print(${printedExpression});\n  }\n}\n`;
  const { brief } = await loadBrief({
    baseFiles: {
      "Message.java": `class Message {\n  Message(String text) {\n    if (text == null) fail();\n  }\n${"\n".repeat(50)}}\n`,
      "Shop.java": buildSource("1"),
    },
    headFiles: { "Shop.java": buildSource(expression) },
  });

  expect(brief.spans.map(({ reason }) => reason)).toEqual(expected);
});

test.each([
  ["total = price", true],
  ["save(total)", true],
  ["if total:", true],
  ["total,", false],
  ["return total;", false],
  ["logger.debug(total)", false],
])("%j is a statement: %s", (line, expected) => {
  expect(isStatement(line)).toBe(expected);
});

test.each([
  ["run();\n/**\n * Doc.\n */", 2],
  ["\n/// Doc.\n#[inline]", 2],
  ["\n@Module({\n  imports: [],\n})", 2],
  ["// Unrelated.\n", 3],
  ["function other() {\n  run();\n}", 4],
])("a definition below %j starts at line %i", (code, expectedLine) => {
  const lines = code.split("\n");
  expect(findLeadingLine(lines, lines.length + 1)).toBe(expectedLine);
});

test.each([
  ["function", "int getSize() {\n  return size;\n}", false],
  ["function", "void setSize(int size) {\n  this.size = size;\n}", false],
  ["function", "void setSize(int size) {\n  this.size = size * 2;\n}", true],
  ["function", "boolean isValid() {\n  return !order;\n}", true],
  ["function", `void reset() {\n${"  clear();\n".repeat(5)}}`, true],
  ["type", "export class Empty {}", false],
  ["type", "interface Line {\n  quantity: number;\n}", true],
  ["type", 'type Vote = "up" | "down";', true],
  ["value", "const TIMEOUT = 60 * 1000;", false],
  ["value", `const RATES = [\n${"  1,\n".repeat(4)}];`, true],
])("the %s %j is informative: %s", (kind, code, expected) => {
  const { definition, sourceLines } = buildDefinitionVersion(code, { kind });
  expect(isInformativeDefinition(definition, sourceLines)).toBe(expected);
});

test.each([
  ["a.ts", "run(args: Id) {", "run(arg: Id) {", ["id"], false],
  ["a.ts", "run(id: Id) {", "run(id: Id, force?: boolean) {", ["id"], false],
  ["a.ts", "run(id: string) {", "run(id: string | number) {", ["id"], false],
  ["a.ts", "run(id: Id) {", "run(id: Id[]) {", ["id"], true],
  ["a.ts", "run(ids: Set<Id>) {", "run(ids: Set<Key>) {", ["ids"], true],
  ["a.ts", "run(a: Id, b: Id) {", "run(b: Id, a: Id) {", ["a", "b"], true],
  ["a.ts", "run(a: Id, b?: Id) {", "run(a: Id, b?: Key) {", ["a"], false],
  ["a.ts", "run(): Id {", "run(): Key {", [], true],
  ["a.js", "run() {", "async run() {", [], true],
  ["a.js", "run(user) {", "run(id) {", ["user"], false],
  ["a.js", "run(a, b = 1) {", "run(a, b = 2) {", ["a"], true],
  ["a.js", "run(a, b = 1) {", "run(a, b = 2) {", ["a", "b"], false],
  ["a.rs", "fn run(&self, reader: R) {", "fn run(&mut self, mut reader: R) {", ["reader"], false],
  ["a.go", "func run(id int) (err error) {", "func run(key int) error {", ["id"], false],
  ["a.go", "func run(id, name string) {", "func run(key, name string) {", ["id", "name"], false],
  ["a.go", "func run() {", "func run() error {", [], true],
  ["A.java", "void run(int id) {", "public void run(final int key) {", ["id"], false],
  ["A.java", "int run() {", "long run() {", [], true],
  ["a.py", "def run(a: Old, b=1):", "def run(a: New, b: int = 1) -> None:", ["a"], false],
  ["a.py", "def run(link: Link):", "def run(filename: str):", ["link"], true],
  ["a.py", "def run(link: Link):", "def run(target: Link | str):", ["link"], false],
  ["a.py", "def run(link):", "def run(target: Link):", ["link"], false],
  ["a.py", "def run(a, b=1, c=1):", "def run(a, c=1):", ["a", "c=2"], false],
  ["a.py", "def run(a, b=1, c=1):", "def run(a, c=1):", ["a", "b=2"], true],
])(
  "in %s, %j replaced by %j affects a call with %j: %s",
  (path, oldText, newText, callArguments, expected) => {
    const signatureChange = compareSignatures(
      path,
      buildDefinitionVersion(oldText),
      buildDefinitionVersion(newText),
    );
    expect(isAffectedCall(signatureChange, callArguments)).toBe(expected);
  },
);
