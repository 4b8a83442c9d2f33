import { expect, test } from "vitest";
import { isCallSubstitution } from "#/lib/engine/related-code/call-substitution.ts";
import { findDependentLines } from "#/lib/engine/related-code/dependent-lines.ts";
import { hasNewFailurePath } from "#/lib/engine/related-code/failure-path.ts";
import { findMechanicalLines } from "#/lib/engine/related-code/mechanical-lines.ts";
import { listAssignedNames, listVariables } from "#/lib/engine/related-code/tokens.ts";
import { isBundle } from "#/lib/engine/related-code/words.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

const buildLines = (kind, code, headLine = 1) => code.split("\n").map((text) => ({ kind, text, headLine }));
const BLANK_LINES = "\n".repeat(10);

test.each([
  ["dist/node/client.cjs", true],
  ["web/app.bundle.js", true],
  ["cmd/dist/build.go", false],
  ["build/release.js", false],
])("%s is a bundle: %s", (path, expected) => {
  expect(isBundle(path)).toBe(expected);
});

test.each([
  ["f(a, b)", "f(\n  a,\n  b,\n)", 5],
  ["f('a');", 'f("a") // Note.', 2],
  ["pub fn f() {", "pub(crate) fn f() {", 2],
  ["const a = 1;", "export const a = 1;", 2],
  ["a int\nb int", "a  int\nb  uint", 2],
  ["export const a = 1;", "const a = 1;", 0],
  ["f(a, b)", "f(\n  b,\n  a,\n)", 0],
  ['f("a b")', 'f("a  b")', 0],
  ["f(a)", "  f(a)", 0],
  ["f(a)\ng(a)", "g(a)\nf(a)", 0],
  ["rows = size // 2", "rows = size // 3", 0],
])("%j replaced by %j has %i mechanical lines", (oldText, newText, expectedLineCount) => {
  const lines = [...buildLines("removed", oldText), ...buildLines("added", newText)];
  expect(findMechanicalLines(lines, oldText.startsWith("rows") ? "a.py" : "a.ts").size).toBe(
    expectedLineCount,
  );
});

test.each([
  ["const total: Money = cart.price;", ["total"], ["total", "Money", "cart"]],
  ["rows, count := load(c.limit)", ["rows", "count"], ["rows", "count", "load", "limit"]],
  ["this.total += price", ["total"], ["total", "price"]],
  ["if (total == price) {", [], ["total", "price"]],
  ["  email: user.email,", [], ["user"]],
])("%j assigns %j and has the variables %j", (line, assignedNames, variables) => {
  expect(listAssignedNames(line)).toEqual(assignedNames);
  expect(listVariables(line)).toEqual(variables);
});

test.each([
  ["emit()", "throw failure", true],
  ["emit()", "if (isDone) return;", true],
  ["throw first", "throw second", false],
  ["emit()", "return total", false],
  ["return total", "return null", true],
  ["emit()", "return Err(cause)", true],
  ["return 1", "return 2", false],
])("%j replaced by %j is a new failure path: %s", (oldText, newText, expected) => {
  const lines = [...buildLines("removed", oldText), ...buildLines("added", newText)];
  expect(hasNewFailurePath({ kind: "function", name: "run", owner: null }, lines)).toBe(expected);
});

test.each([
  ["an assigned variable", "  total = 1", "  total = 2", [4]],
  ["the assignment of a read variable", "  emit(price, 1)", "  emit(price, 2)", [1]],
  ["no other read of a new argument", "  emit(1)", "  emit(max_price)", []],
  ["the other reads of a newly awaited argument", "  emit(1)", "  await emit(max_price)", [5]],
  ["the body of a changed branch", "  if first:", "  if second:", [3]],
  ["the statements after a new exit", "  pass", "  return", [3, 4, 5]],
  ["nothing for a log statement", "  logger.info(price)", "  logger.debug(total)", []],
  ["nothing for an unrelated argument", "  emit(1)", "  emit(1, flush=True)", []],
])("the dependent lines are %s", (_, oldText, newText, expectedLines) => {
  const sourceLines = ["  price = load()", "", "    notify()", "  save(total)", "  show(price, max_price)"];
  const diffLines = [...buildLines("removed", oldText, 1), ...buildLines("added", newText, 2)];
  expect([...findDependentLines({ start: 1, end: 5 }, diffLines, sourceLines)]).toEqual(expectedLines);
});

test.each([
  ["an assignment", "    fee = 5", [2, 4]],
  ["an exit", "    return fallback", [2, 3, 4]],
])("a changed condition around %s has dependent lines after its body", (_, bodyLine, expectedLines) => {
  const sourceLines = ["  if n <= 10:", bodyLine, "  notify()", "  save(fee)"];
  const diffLines = [...buildLines("removed", "  if n > 10:", 1), ...buildLines("added", sourceLines[0], 1)];
  expect([...findDependentLines({ start: 1, end: 4 }, diffLines, sourceLines)]).toEqual(expectedLines);
});

test.each([
  ["if (a || b) {", "if (isImage(a)) {", true],
  ["parts = split(a)", "parts = splitLazily(a)", true],
  ["if (a < b) {", "if (a <= b) {", false],
  ["save(a)", "save(b)", false],
  ["save(a)", "await saveLater(a)", false],
  ["save(a)", "receipt = store(a)", false],
])("%j replaced by %j is a call substitution: %s", (oldText, newText, expected) => {
  expect(isCallSubstitution([...buildLines("removed", oldText), ...buildLines("added", newText)])).toBe(
    expected,
  );
});

const EXCERPT_CASES = {
  "a bundle, a comment and an unchanged call of a common function": [
    {
      "total.ts": `import { addTax, sample } from "./tax";\n/**\n«|sample();»\n*/\nexport function computeTotal() {\n  return addTax(1) + «1|2»;\n}\n`,
      "tax.ts": `export function addTax(net) {}\nexport function sample() {}\n${"addTax(1);\n".repeat(20)}`,
      "dist/index.js": "computeTotal();\n",
    },
    [],
  ],
  "a type that gains a method, and a visibility change": [
    {
      "host.go": `package pool\n\ntype Host struct {\n\tport int\n}\n${BLANK_LINES}«|func (h Host) Close() {}»\n`,
      "pool.go": "package pool\n\nfunc create() Host {\n\treturn Host{port: 1}\n}\n",
      "job.rs": `«|pub »fn count_jobs() -> u8 {\n  1\n}\n${BLANK_LINES}fn report() {\n  count_jobs();\n}\n`,
    },
    [],
  ],
  "a type whose fields are unused, and a getter": [
    {
      "Cart.java": `class Cart {\n  int getItemCount() {\n    return itemCount;\n  }\n}\n`,
      "Shop.java": "class Shop {\n  void run(Cart cart) {\n    «|print(cart.getItemCount());»\n  }\n}\n",
      "types.ts": `export interface Order {\n  amount: number;\n}\n${BLANK_LINES}export interface Store {\n  region: string;\n}\n`,
      "pay.ts": `import type { Order, Store } from "./types";\n«|function pay(order: Order, store: Store) { send(order.amount); }»\n`,
    },
    ["defines Order, which the diff uses"],
  ],
  "a reindented call, a closing tag and an unresolved common method": [
    {
      "page.tsx": `import { loadRows } from "./rows";\nfunction Page() {\n«|  »  loadRows(1);\n  «|if (query.isEmpty()) return null;»\n  first();\n  second();\n  return <Layout>\n  </Layout>;\n}\n`,
      "rows.ts": `export function loadRows(count) {}\n`,
      "list.ts": `class RowList {\n  isEmpty() {\n    return 0;\n  }\n}\n${"rows.isEmpty();\n".repeat(40)}`,
    },
    [],
  ],
  "an object key, a word in a string and a type of the same name": [
    {
      "rules.js": `export const RULES = {\n  first: {\n    predicate: (node) => node.isFirst,\n  },\n${BLANK_LINES}  «second|third»: {\n    «predicate: () => true|kind: 1»,\n  },\n};\n`,
      "src/error.rs": `impl Failure {\n  «fn describe_cause(&self) {}|»\n}\n${BLANK_LINES}enum MatchKind {\n  «Partial,|»\n}\n`,
      "src/help.rs": `fn print_help(failure: Failure) {\n  print("\nSee describe_cause below.\n");\n}\n`,
      "src/glob.rs": "enum MatchKind {\n  Partial,\n}\nfn create() {\n  emit(MatchKind::Partial);\n}\n",
    },
    [],
  ],
  "a library's type that a file no longer uses, and the other members of an edited type": [
    {
      "src/a.rs": `«use regex::CaptureLocations;|»\nstruct Matcher {\n  «locations: CaptureLocations,|»\n${"  // Note.\n".repeat(5)}  offset: u64,\n}\n`,
      "src/b.rs": "use pcre2::CaptureLocations;\nfn create(value: CaptureLocations) {}\n",
    },
    [],
  ],
  "a renamed parameter and an export list": [
    {
      "tax.ts": "export function addTax(«net|amount») {\n  return «net|amount»;\n}\n",
      "cart.ts": 'import { addTax } from "./tax";\naddTax(1);\n',
      "shop/rates.py": "def load_rate(«|region»):\n  pass\n",
      "shop/__init__.py": 'from shop.rates import load_rate\n__all__ = [\n  "load_rate",\n]\n',
    },
    [],
  ],
  "a removed unexported Go method, a replaced JSDoc parameter and a call that omits trailing arguments": [
    {
      "term.go": "package query\n\ntype term struct{}\n«func (t term) blank() bool { return true }|»\n",
      "select.go": "package query\n\nfunc check(terms []term) bool {\n\treturn terms[0].blank()\n}\n",
      "stream.js": "export function trackStream(«stream, size|size, stream», onProgress) {}\n",
      "upload.js": 'import { trackStream } from "./stream.js";\ntrackStream(body, 64);\n',
      "errors.js":
        "/**\n * @param «{string} limit|{{ limit: string }} values»\n */\nexport function reportDepth(«limit|values») {}\n",
      "parse.js": 'import { reportDepth } from "./errors.js";\nreportDepth("9");\n',
    },
    [
      "calls reportDepth, whose signature changed",
      "calls trackStream, whose signature changed",
      "check may call term.blank, which the change removes",
    ],
  ],
  "a new optional parameter and an edited constructor": [
    {
      "tax.ts": "export function addTax(net«|, rate = 0») {\n  return net;\n}\n",
      "cart.ts": 'import { addTax } from "./tax";\nconst total = addTax(1);\n',
      "app.py": "class App:\n  def __init__(self):\n    self.port = «1|2»\n",
      "main.py": "from app import App\napp = App()\n",
    },
    [],
  ],
  "a new method of an interface and its implementation": [
    {
      "store.ts": "export interface Store {\n  load(): void;\n  «|save(): void;»\n}\n",
      "disk.ts": 'import type { Store } from "./store";\nclass Disk implements Store {\n  load() {}\n}\n',
    },
    ["Disk builds on Store, which changed"],
  ],
  "a constant, a moved call and an overload": [
    {
      "Table.java": `class Table {\n  static final int WIDTH = 80;\n${["render(int a)", "render(long a)", "count(int a)"].map((header) => `  static int ${header} {\n    return a * 2;\n  }\n`).join("")}}\n`,
      "Page.java":
        "class Page {\n  void run() {\n    «print(Table.count(1));|int a = Table.count(2) + Table.render(Table.WIDTH);»\n  }\n}\n",
    },
    [],
  ],
};

test.each(Object.entries(EXCERPT_CASES))("%s select only relevant excerpts", async (_, [files, expected]) => {
  // «before|after» marks the changed text.
  const buildFiles = (replacement) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, text.replace(/«(.*?)\|(.*?)»/g, replacement)]),
    );
  const { brief } = await loadBrief({ baseFiles: buildFiles("$1"), headFiles: buildFiles("$2") });
  expect(brief.spans.map(({ reason }) => reason)).toEqual(expected);
});
