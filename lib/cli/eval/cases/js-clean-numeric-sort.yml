title: Sort page numbers as numbers
description: '"10" was listed before "2".'
files:
  src/pages.js: |
    export function listPages(pages) {
      return [...new Set(pages)].sort().join(", ");
    }
  test/pages.test.js: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { listPages } from "../src/pages.js";

    test("lists each page once, in order", () => {
      assert.equal(listPages([3, 1, 3]), "1, 3");
    });
changes:
  src/pages.js:
    - { old: ".sort()", new: ".sort((a, b) => a - b)" }
  test/pages.test.js:
    - { old: '[3, 1, 3]), "1, 3"', new: '[10, 2, 10]), "2, 10"' }
expect: []
