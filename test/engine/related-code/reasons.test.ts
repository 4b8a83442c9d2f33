import { expect, test } from "vitest";
import { normalizeSignature } from "#/lib/adapters/syntax/parameters.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

const listSpanReasons = async (change) =>
  (await loadBrief(change)).brief.spans.map(({ path, reason }) => `${path}: ${reason}`).toSorted();

test.each([
  ["def f(a):\n  #: The first.\n", "def f(a):", true],
  ["f(a /* ms */, // first\n b)", "f(a, b)", true],
  ['f(url = "http://a", b)', 'f(url = "http://a", c)', false],
  ["# define F(a)", "# define F(a, b)", false],
])("%j and %j are the same signature: %s", (oldHeader, newHeader, isSame) => {
  expect(normalizeSignature(oldHeader) === normalizeSignature(newHeader)).toBe(isSame);
});

test("a method that is called through another type is neither a caller nor a callee", async () => {
  const buildClassSource = (name: string, body = "return text or text * 2") =>
    `class ${name}:\n  @classmethod\n  def from_text(cls, text):\n    ${body}\n`;
  expect(
    await listSpanReasons({
      baseFiles: {
        "cart.py": buildClassSource("Cart"),
        "bill.py": buildClassSource("Bill"),
        "tax.py": buildClassSource("Tax"),
        "shop.py": "from cart import Cart\ndef shop():\n  cart = Cart.from_text('a')\n",
        "pay.py": "def pay():\n  bill = models.Bill.from_text('a')\n",
      },
      headFiles: {
        "cart.py": `from tax import Tax\n${buildClassSource("Cart", "raise Invalid(Tax.from_text(text))")}`,
      },
    }),
  ).toEqual([
    "shop.py: shop calls Cart.from_text, which changed",
    "tax.py: defines Tax.from_text, which the diff calls",
  ]);
});

test("a call on `self` belongs to the type that contains it, if that type defines the method", async () => {
  const padding = "\n".repeat(20);
  const buildSource = (parameters: string) =>
    [
      `class Chat:\n  def map_messages(self, messages):\n    pass\n${padding}  def send_chat(self):\n    self.map_messages([])\n`,
      `class Responses:\n  def map_messages(${parameters}):\n    pass\n${padding}  def send_response(self):\n    self.map_messages([])\n`,
    ].join(padding);
  const reasons = await listSpanReasons({
    baseFiles: { "models.py": buildSource("self, messages") },
    headFiles: { "models.py": buildSource("self, messages, settings") },
  });
  expect(reasons.filter((reason) => /\bcalls?\b/.test(reason))).toEqual([
    "models.py: send_response calls Responses.map_messages, whose signature changed",
  ]);
});

test("a field that a formatter only realigned has not changed", async () => {
  const buildHostSource = (fields: string) => `package pool\n\ntype Host struct {\n${fields}\n}\n`;
  const reasons = await listSpanReasons({
    baseFiles: {
      "host.go": buildHostSource("\tfailCount int\n\tpassCount int"),
      "use.go":
        "package pool\n\nfunc a(h Host) int { return h.failCount }\n\n\n\nfunc b(h Host) int { return h.passCount }\n",
    },
    headFiles: {
      "host.go": buildHostSource("\tfailCount     int\n\tpassCount     uint\n\tlastCheckedAt int"),
    },
  });

  expect(reasons.join()).toContain("Host.passCount, whose signature changed");
  expect(reasons.join()).not.toContain("failCount, which changed");
});

test("words in a docstring are not identifiers, but words in any other string are", async () => {
  const buildCartSource = (docstring: string, statement: string) =>
    `def total():\n  """Adds up.\n\n  ${docstring}\n  """\n\ndef load():\n  run(\n    """\n    ${statement}\n    """\n  )\n`;
  const reasons = await listSpanReasons({
    baseFiles: {
      "cart.py": buildCartSource("Soon.", "select 1"),
      "bill.py": "class Receipt:\n  pass\n",
      "shop.py":
        'import cart\ndef shop():\n  rows = cart.total()\n\ndef about():\n  """See cart.load()."""\n',
      "page.py": "import cart\ndef page():\n  rows = cart.load()\n",
    },
    headFiles: { "cart.py": buildCartSource("Will raise no Receipt.", "raise exception 'closed'") },
  });

  expect(reasons.filter((spanReason) => !spanReason.startsWith("cart.py"))).toEqual([
    "page.py: page calls load, which changed",
  ]);
});

test("changed and called functions are included in full, an alias is resolved, and a call to a library function is excluded", async () => {
  const stepLines = "  step(slot);\n".repeat(70);
  const buildEventSource = (statement: string) =>
    `import { checkSlot as check } from "./slots";\nexport function createEvent() {\n${stepLines}  ${statement};\n${stepLines}}\n`;
  const { brief } = await loadBrief({
    baseFiles: {
      "event.ts": buildEventSource("save()"),
      "slots.ts": `export function checkSlot() {\n${stepLines}}\n`,
      "legacy/slots.ts": "export function checkSlot() {}\nexport function check() {}\n",
      "book.ts":
        'import { createEvent as create } from "./event";\nfunction book() {\n  event = create();\n}\n',
      "invite.ts": 'import { createEvent } from "ics";\nfunction invite() {\n  event = createEvent();\n}\n',
      "theme.js": "module.exports = {\n  DEFAULT: 1,\n};\n",
    },
    headFiles: {
      "event.ts": buildEventSource("throw slot = check()"),
      "add.sql": "ALTER TABLE a ADD b int DEFAULT 0;\n",
    },
  });

  expect(
    brief.spans.map(({ path, start, end, reason }) => `${path}:${start}-${end} ${reason}`).toSorted(),
  ).toEqual([
    "book.ts:2-4 book calls createEvent, which changed",
    "event.ts:2-144 createEvent, which holds changed lines",
    "slots.ts:1-72 defines checkSlot, which the diff calls",
  ]);
});

test("a changed signature in a generated file selects its handwritten callers", async () => {
  const buildClientSource = (parameters: string) =>
    `// @generated\nexport function sendOrder(${parameters}) {}\n`;
  expect(
    await listSpanReasons({
      baseFiles: {
        "client.ts": buildClientSource(""),
        "a.ts": 'import { sendOrder } from "./client";\nsendOrder();\n',
      },
      headFiles: { "client.ts": buildClientSource("id"), "api.yml": "id: required\n" },
    }),
  ).toEqual(["a.ts: calls sendOrder, whose signature changed"]);
});

test("unchanged lines, other receivers, other scopes, type annotations and long factories select no excerpt", async () => {
  const buildFiles = (parameter: string, returnValue: number) => ({
    "report.ts": `import { printLine } from "./print";\nexport function report() {\n  printLine();\n  return ${returnValue};\n}\n`,
    "factory.ts": `export function createStore() {\n${"  step();\n".repeat(100)}  function load() {\n    return ${returnValue};\n  }\n}\n`,
    "cart.py": `class Cart:\n  def __init__(self, ${parameter}):\n    pass\n  def build(self, ${parameter}):\n    pass\n`,
    "hooks.py": `def before():\n  def decorator(${parameter}):\n    pass\n  return decorator\n${"\n".repeat(9)}def after():\n  def decorator(f):\n    pass\n  return decorator\n`,
  });
  const reasons = await listSpanReasons({
    baseFiles: {
      ...buildFiles("old", 1),
      "print.ts": "export function printLine() {\n  write();\n}\n",
      "store.ts": 'import { createStore } from "./factory";\nexport const store = createStore();\n',
      "page.py": `from cart import Cart\ndef show(builder: Cart):\n  pass\n${"\n".repeat(20)}def bill():\n  builder = Bill()\n  builder.build(1)\n`,
      "shop.py": "from cart import Cart\ndef shop():\n  cart = Cart(1)\n  cart.build(old=1)\n",
    },
    headFiles: buildFiles("new", 2),
  });

  expect(reasons.filter((reason) => !reason.endsWith("which holds changed lines"))).toEqual([
    expect.stringMatching(/^shop\.py: shop calls Cart/),
  ]);
});
