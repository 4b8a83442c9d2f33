import { expect, test } from "vitest";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

const listSpanPaths = async (change) => (await loadBrief(change)).brief.spans.map(({ path }) => path);

test.each([
  ["body", 4, 2],
  ["body", 5, 0],
  ["default value", 5, 1],
  ["arity", 8, 6],
])(
  "a changed %s with %i callers selects %i excerpts",
  async (editKind, callerCount, expectedExcerptCount) => {
    const parametersByEditKind = {
      body: "price, rate = 0",
      "default value": "price, rate = 1",
      arity: "price, rate",
    };
    const taxSource = `export function addTax(${parametersByEditKind[editKind]}) {\n  return null;\n}\n`;
    const callerSource =
      'import { addTax } from "./tax";\nexport function total() {\n  const sum = addTax(1);\n}\n';
    const paths = await listSpanPaths({
      baseFiles: {
        "src/tax.ts": "export function addTax(price, rate = 0) {\n  return 1;\n}\n",
        ...Object.fromEntries(
          Array.from({ length: callerCount }, (_, index) => [`src/caller${index}.ts`, callerSource]),
        ),
      },
      headFiles: { "src/tax.ts": taxSource },
    });

    expect(paths).toHaveLength(expectedExcerptCount);
  },
);

test("an unresolved call of a one-word method needs an arity mismatch or a receiver named after the type", async () => {
  const buildCartSource = (parameterList: string) =>
    `class Cart:\n  def build(self, ${parameterList}):\n    pass\n`;
  const buildCallerSource = (call: string) =>
    `from cart import Cart\ndef run(cart, other):\n  return ${call}\n`;
  const paths = await listSpanPaths({
    baseFiles: {
      "shop/cart.py": buildCartSource("items, tax=0"),
      "shop/compatible.py": buildCallerSource("other.build(1)"),
      "shop/mismatch.py": buildCallerSource("other.build(1, 2)"),
      "shop/named.py": buildCallerSource("cart.build(1)"),
    },
    headFiles: { "shop/cart.py": buildCartSource("orders") },
  });

  expect(paths.toSorted()).toEqual(["shop/mismatch.py", "shop/named.py"]);
});

test("an edited line selects the definitions of only its new calls", async () => {
  const buildTotalSource = (expression: string) =>
    `import { baseRate, extraRate } from "./rates";\nexport function total() {\n  return ${expression};\n}\n`;
  const { brief } = await loadBrief({
    baseFiles: {
      "rates.ts": "export const baseRate = (n) => n * 2;\n\nexport const extraRate = (n) => n * 3;\n",
      "total.ts": buildTotalSource("baseRate(1)"),
    },
    headFiles: { "total.ts": buildTotalSource("baseRate(1) + extraRate(1)") },
  });

  expect(brief.spans.map(({ reason }) => reason)).toEqual(["defines extraRate, which the diff calls"]);
});

test.each([
  ["addTrace", []],
  ["AddTrace", ["jobs/run.go"]],
])("a changed signature of the Go method %s selects %j in another package", async (name, expected) => {
  const buildSource = (parameterList) => `package redis\n\nfunc (c *Client) ${name}(${parameterList}) {}\n`;
  const paths = await listSpanPaths({
    baseFiles: {
      "redis/client.go": buildSource("query string"),
      "jobs/run.go": `package jobs\n\nfunc (j *Job) run() {\n\tj.client.${name}("get")\n}\n`,
    },
    headFiles: { "redis/client.go": buildSource("") },
  });

  expect(paths).toEqual(expected);
});

test("a changed body selects a resolved caller, but no unresolved one", async () => {
  const buildSource = (returnValue) => `class Cart:\n  def compute_total(self):\n    return ${returnValue}\n`;
  const buildCallerSource = (parameter) =>
    `from shop.cart import Cart\ndef run(${parameter}):\n  total = order.compute_total()\n`;
  const paths = await listSpanPaths({
    baseFiles: {
      "shop/cart.py": buildSource(1),
      "shop/resolved.py": buildCallerSource("order: Cart"),
      "shop/unresolved.py": buildCallerSource("order"),
    },
    headFiles: { "shop/cart.py": buildSource("None") },
  });

  expect(paths).toEqual(["shop/resolved.py"]);
});

test.each([
  [3, 5, ["round.js"]],
  [4, 5, []],
  [0, 100, []],
])(
  "a new call of a function with %i calls in its file and %i elsewhere selects %j",
  async (sameFileCallCount, otherFileCallCount, expected) => {
    const buildSource = (call) => `${"roundCents(1);\n".repeat(sameFileCallCount)}${"\n".repeat(4)}${call}\n`;
    const paths = await listSpanPaths({
      baseFiles: {
        "round.js": "function roundCents(price) {\n  return price * 100;\n}\n",
        "report.js": "roundCents(1);\n".repeat(otherFileCallCount),
        "cart.js": buildSource(""),
      },
      headFiles: { "cart.js": buildSource("roundCents(2);") },
    });

    expect(paths).toEqual(expected);
  },
);

test("a changed function needs three dependent statements outside the diff", async () => {
  const buildFiles = (assignedValue) => {
    const buildSource = (dependentCount) =>
      `function run() {\n  total = ${assignedValue};\n${"  prepare();\n".repeat(16)}${"  save(total);\n".repeat(dependentCount)}}\n`;
    return { "two.js": buildSource(2), "three.js": buildSource(3) };
  };

  expect(await listSpanPaths({ baseFiles: buildFiles(1), headFiles: buildFiles(2) })).toEqual(["three.js"]);
});

test("a method with more parameters than a removed one is unrelated, and so are its callers", async () => {
  const buildCallerSource = (call) => `from app import App\ndef run(app):\n  return app.${call}\n`;
  const paths = await listSpanPaths({
    baseFiles: {
      "web/app.py": "class App:\n  def open_session(self, request):\n    pass\n",
      "web/store.py": "class Store:\n  def open_session(self, app, request):\n    pass\n",
      "web/matching.py": buildCallerSource("open_session(1)"),
      "web/other.py": buildCallerSource("open_session(1, 2)"),
    },
    headFiles: { "web/app.py": "class App:\n  pass\n" },
  });

  expect(paths).toEqual(["web/matching.py"]);
});

test("a field's assignments are selected only if it has several, and gains three uses", async () => {
  const buildSource = (expression) =>
    `class Job:\n  def reset(self):\n    self.max_count = 3\n    self.retry_count = 0\n  def fail(self):\n    self.retry_count += 1\n${"\n".repeat(5)}  def check(self):\n    return ${expression}\n`;
  const { brief } = await loadBrief({
    baseFiles: { "job.py": buildSource("True") },
    headFiles: { "job.py": buildSource(Array(3).fill("self.retry_count < self.max_count").join(" and ")) },
  });

  expect(brief.spans.filter(({ reason }) => reason.startsWith("sets")).map(({ start }) => start)).toEqual([
    4, 6,
  ]);
});

test("a changed Prisma query selects its model from the schema that has its fields", async () => {
  const buildSource = (field) =>
    `db.user.count();\ndb.orderLine.deleteMany({\n${"  // Note.\n".repeat(5)}  where: { ${field}: 1 },\n});\n`;
  const { brief } = await loadBrief({
    baseFiles: {
      "db/schema.prisma": "model User {\n  id Int\n}\n\nmodel OrderLine {\n  id Int\n  price Int?\n}\n",
      "archive/schema.prisma": "model OrderLine {\n  id Int\n  year Int\n  month Int\n}\n",
      "purge.ts": buildSource("id"),
    },
    headFiles: { "purge.ts": buildSource("price") },
  });

  expect(brief.spans).toEqual([
    { path: "db/schema.prisma", start: 5, end: 8, reason: "may define OrderLine, which the diff queries" },
  ]);
});
