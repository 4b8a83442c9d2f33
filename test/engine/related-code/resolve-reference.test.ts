import { expect, test } from "vitest";
import { computeTokenBudget } from "#/lib/engine/brief/related-code.ts";
import { openCodebase } from "#/lib/engine/related-code/codebase.ts";
import { resolveReference } from "#/lib/engine/related-code/resolve-reference.ts";

const REPOSITORY_FILES = {
  "package.json": '{ "dependencies": { "@ics/core": "1" }, "imports": { "#tax": "./lib/tax.ts" } }',
  "tsconfig.base.json": '{\n// Aliases.\n"compilerOptions": { "paths": { "@lib/*": ["lib/*"], } } }',
  "web/tsconfig.json": '{ "extends": "../tsconfig.base" }',
  "web/src/tax.ts": "",
  "lib/tax.ts": "export default function addTax() {}",
  "lib/other.ts": "",
  "lib/index.ts":
    'export * from "./cycle";\nexport { addTax as renamed } from "./tax";\nexport * as taxes from "./tax";',
  "lib/cycle.ts": 'export * from "./index";\nexport * from "./tax.js";',
  "packages/money/package.json": JSON.stringify({
    name: "@shop/money",
    exports: { ".": { import: "./dist/index.js" }, "./*": "./dist/*.js" },
  }),
  "packages/money/src/index.ts": 'export * from "./tax";',
  "packages/money/src/tax.ts": "",
  "packages/broken/package.json": "{",
  "py/src/shop/__init__.py": "from .tax import addTax",
  "py/src/shop/tax.py": "",
  "py/src/shop/json.py": "",
  "go/go.mod": "module example.com/shop\n",
  "go/tax/tax.go": "",
  "crates/tax/Cargo.toml": '[package]\nname = "shop-tax"\n',
  "crates/tax/src/lib.rs": "mod rates;\npub use rates::*;",
  "crates/tax/src/rates.rs": "",
  "crates/tax/src/methods.rs": "use crate::rates::Tax;",
  "java/shop/Tax.java": "",
};

/**
 * Resolves `name` on the last line of `text`. `definitionLocator` is the definition's path, followed by its owner if it
 * is a member.
 */
async function resolveLastLineReference(
  path: string,
  text: string,
  definitionLocator: string,
  name = "addTax",
) {
  const files = { ...REPOSITORY_FILES, [path]: text };
  const snapshot = {
    listFiles: async () => Object.keys(files),
    readSmallFile: async (filePath) => files[filePath] ?? null,
  };
  const codebase = openCodebase(snapshot, () => false);
  const [definitionPath, owner = null] = definitionLocator.split(" ");
  return resolveReference(
    await codebase.loadResolver(),
    { file: await codebase.readFile(path), text: text.split("\n").at(-1), name },
    { path: definitionPath, name: "addTax", kind: "function", owner },
  );
}

test.each([
  ["../lib/tax", "lib/tax.ts", "resolved"],
  ["../lib/tax.js", "lib/tax.ts", "resolved"],
  ["../lib", "lib/tax.ts", "resolved"],
  ["../lib/deleted", "lib/deleted.ts", "resolved"],
  ["@lib/tax", "lib/tax.ts", "resolved"],
  ["#tax", "lib/tax.ts", "resolved"],
  ["@/tax", "web/src/tax.ts", "resolved"],
  ["@shop/money", "packages/money/src/tax.ts", "resolved"],
  ["@shop/money/tax", "packages/money/src/tax.ts", "resolved"],
  ["@shop/money", "lib/tax.ts", "unrelated"],
  ["../lib/other", "lib/tax.ts", "unrelated"],
  ["@ics/core", "lib/tax.ts", "unrelated"],
  ["node:fs/promises", "lib/tax.ts", "unrelated"],
  ["@unknown/alias", "lib/tax.ts", "possible"],
])(
  "a name imported from %s is classified against the definition in %s as %s",
  async (specifier, definitionLocator, expected) => {
    const text = `import {\n  type A, // The type.\n  addTax,\n} from "${specifier}";\naddTax();`;
    expect(await resolveLastLineReference("web/a.ts", text, definitionLocator)).toBe(expected);
  },
);

test.each([
  ["a.ts", 'import * as tax from "./lib/tax";\ntax.addTax();', "lib/tax.ts", "resolved"],
  ["a.ts", 'import { taxes } from "./lib";\ntaxes.addTax();', "lib/tax.ts", "resolved"],
  ["a.ts", 'import addTax from "./lib/tax";\naddTax();', "lib/tax.ts", "resolved"],
  ["a.js", 'const { addTax } = require("./lib/tax");\naddTax();', "lib/tax.ts", "resolved"],
  ["a.ts", "export const run = (addTax) => addTax();", "lib/tax.ts", "unrelated"],
  ["a.ts", "export function addTax() {}\naddTax();", "lib/tax.ts", "unrelated"],
  ["a.ts", "export const run = () => addTax();", "lib/tax.ts", "possible"],
  ["a.ts", '\uFEFFimport { addTax } from "./lib/tax";\r\naddTax();', "lib/tax.ts", "resolved"],
  ["py/a.py", "\uFEFFfrom shop.tax import addTax\r\naddTax()", "py/src/shop/tax.py", "resolved"],
  ["a.js", "addTax();", "lib/tax.ts", "possible"],
  ["a.sql", "SELECT addTax();", "lib/tax.ts", "unrelated"],
  ["a.ts", 'import { Tax } from "./lib/tax";\nlet t: Tax;\nt.addTax();', "lib/tax.ts Tax", "resolved"],
  ["a.ts", 'import { Tax } from "./lib/other";\nlet t: Tax;\nt.addTax();', "lib/tax.ts Tax", "unrelated"],
  ["a.ts", 'import ics from "ics";\nics.addTax();', "lib/tax.ts Tax", "unrelated"],
  ["a.ts", "load().addTax();", "lib/tax.ts Tax", "possible"],
  ["py/a.py", "from shop import (\n  a,\n  addTax,\n)\naddTax()", "py/src/shop/tax.py", "resolved"],
  ["py/a.py", "import shop.tax\nshop.tax.addTax()", "py/src/shop/tax.py", "resolved"],
  ["py/a.py", "from shop.tax import *\naddTax()", "py/src/shop/tax.py", "resolved"],
  ["py/src/shop/web/a.py", "from .. import tax as t\nt.addTax()", "py/src/shop/tax.py", "resolved"],
  ["py/src/shop/a.py", "import json\njson.addTax()", "py/src/shop/json.py", "unrelated"],
  ["go/a.go", 'import (\n\tt "example.com/shop/tax"\n)\nt.addTax()', "go/tax/tax.go", "resolved"],
  ["go/a.go", 'import "example.com/other/tax/v2"\ntax.addTax()', "go/tax/tax.go", "unrelated"],
  ["go/tax/a.go", "addTax()", "go/tax/tax.go", "resolved"],
  ["go/a.go", "addTax()", "go/tax/tax.go", "unrelated"],
  ["go/tax/a.go", "func run(t *Tax) {\nt.addTax()", "go/tax/tax.go Tax", "resolved"],
  ["src/a.rs", "use shop_tax::{a::{b, c}, addTax};\naddTax()", "crates/tax/src/rates.rs", "resolved"],
  ["crates/tax/src/a.rs", "crate::rates::addTax()", "crates/tax/src/rates.rs", "resolved"],
  [
    "crates/tax/src/a.rs",
    "use super::rates::{self};\nrates::addTax()",
    "crates/tax/src/rates.rs",
    "resolved",
  ],
  ["src/a.rs", "use shop_tax::Tax;\nTax::addTax()", "crates/tax/src/methods.rs Tax", "resolved"],
  ["src/a.rs", "use serde::Tax;\nTax::addTax()", "crates/tax/src/rates.rs Tax", "unrelated"],
  ["src/a.rs", "Vec::addTax()", "crates/tax/src/rates.rs Tax", "unrelated"],
  ["java/A.java", "import shop.Tax;\nTax t;\nt.addTax();", "java/shop/Tax.java Tax", "resolved"],
  ["java/A.java", "import other.Tax;\nTax.addTax();", "java/shop/Tax.java Tax", "unrelated"],
  ["a.rb", "addTax(1)", "tax.rb", "possible"],
])(
  "in %s, the reference %j is classified against the definition in %s as %s",
  async (path, text, definitionLocator, expected) => {
    expect(await resolveLastLineReference(path, text, definitionLocator)).toBe(expected);
  },
);

test("a name that a re-export renames resolves to the original definition", async () => {
  const text = 'import { renamed } from "./lib";\nrenamed();';
  expect(await resolveLastLineReference("a.ts", text, "lib/tax.ts", "renamed")).toBe("resolved");
});

test.each([
  [8_000, "standard", 1, "firstReview", 4_040],
  [8_000, "standard", 50, "firstReview", 6_000],
  [8_000, "deep", 5_000, "firstReview", 16_000],
  [2_000, "standard", 50, "firstReview", 2_000],
  [8_000, "standard", 1, "push", 240],
  [0, "deep", 50, "push", 0],
])(
  "context_tokens %i, effort %s, %i changed lines and scope %s give a budget of %i tokens",
  (maxContextTokens, effort, lineCount, scope, expected) => {
    expect(computeTokenBudget({ context_tokens: maxContextTokens, effort }, lineCount, scope)).toBe(expected);
  },
);
