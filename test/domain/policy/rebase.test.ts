import { expect, test } from "vitest";
import { mergeLists } from "#/lib/domain/policy/merge-lists.ts";
import { rebaseValues } from "#/lib/domain/policy/rebase.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";

test.each([
  ["a", "ax", "ay", "ayx"],
  ["", "x", "x", "x"],
  ["abc", "ac", "ab", "a"],
  ["ab", "ax", "aby", "axy"],
  ["ab", "abx", "ay", "ayx"],
  ["ab", "xab", "aby", "xaby"],
  ["ab", "ba", "aby", "bya"],
  ["ab", "abx", "ba", "bxa"],
  ["ab", "", "aby", "y"],
])("a three-way merge of base %j, ours %j and theirs %j yields %j", (base, ours, theirs, expected) => {
  expect(mergeLists({ base: [...base], ours: [...ours], theirs: [...theirs] })).toEqual({
    value: [...expected],
    hasConflict: false,
  });
});

const PAYMENTS_RULE = { path: ["payments"], raise: "P0" };
const DOCS_RULE = { path: ["docs"], cap: "P2" };
const createChannels = (...nameKindPairs) => ({
  notify: nameKindPairs.map(([name, kind]) => ({ name, kind })),
});

test.each([
  [
    {},
    { severity_rules: [DOCS_RULE] },
    { severity_rules: [PAYMENTS_RULE] },
    { severity_rules: [PAYMENTS_RULE, DOCS_RULE] },
    [],
  ],
  [{}, { merge: true }, { block_at_p1: 2 }, { merge: true, block_at_p1: 2 }, []],
  [{ merge: true }, {}, { merge: true, respond: true }, { respond: true }, []],
  [{}, { block_at_p1: 3 }, { block_at_p1: 2 }, { block_at_p1: 3 }, ["block_at_p1"]],
  [{}, { own_branches: ["claude/**", "a"] }, { own_branches: ["b"] }, { own_branches: ["b", "a"] }, []],
  [
    {},
    createChannels(["a", "slack"]),
    createChannels(["b", "slack"]),
    createChannels(["b", "slack"], ["a", "slack"]),
    [],
  ],
  [
    {},
    createChannels(["A", "webhook"]),
    createChannels(["a", "slack"]),
    createChannels(["A", "webhook"]),
    ["notify"],
  ],
  [
    createChannels(["a", "slack"]),
    createChannels(),
    createChannels(["a", "webhook"]),
    createChannels(),
    ["notify"],
  ],
])(
  "rebaseValues merges base %j, ours %j and theirs %j",
  (base, ours, theirs, expectedValues, expectedConflicts) => {
    expect(rebaseValues({ base, ours, theirs }, DEFAULT_POLICY)).toEqual({
      values: expectedValues,
      conflicts: expectedConflicts,
    });
  },
);
