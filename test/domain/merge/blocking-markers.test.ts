import { expect, test } from "vitest";
import { isBlockingLabel, isBlockingTitle } from "#/lib/domain/merge/blocking-markers.ts";

const BLOCKING_LABELS = ["needs-qa", "⛔"];

test.each([
  "do-not-merge/hold",
  "do-not-merge/work-in-progress",
  "status: DO NOT MERGE",
  "🚧 WIP",
  "DoNotMerge",
  "don't merge",
  "DNM",
  "hold",
  "on-hold",
  "status/blocked",
  "Needs QA",
  "needs-qa/mobile",
  "⛔",
])("the label %j blocks a merge", (label) => {
  expect(isBlockingLabel(label, BLOCKING_LABELS)).toBe(true);
});

test.each(["wiping", "area/hold", "threshold", "unblocked", "auto-merge-allowed", "wip-limits", "🎉"])(
  "the label %j does not block a merge",
  (label) => {
    expect(isBlockingLabel(label, BLOCKING_LABELS)).toBe(false);
  },
);

test.each([
  "[WIP] Add a cart",
  "WIP: add a cart",
  "wip add a cart",
  "WIP",
  "(wip) Add a cart",
  "Add a cart [WIP]",
  "Add a cart - WIP",
  "Add a cart WIP",
  "feat: WIP add a cart",
  "[SHOP-1][WIP] Cart",
  "【WIP】カート",
  "WIPカート",
  "ＷＩＰ：カート",
  "🚧 Add a cart",
  "Draft: add a cart",
  "[Draft] Add a cart",
  "[HOLD] Add a cart",
  "[DNM] Test CI",
  "DO NOT MERGE test CI",
  "Test CI (do not merge)",
  "Test CI, don't merge yet",
  "Work in progress: cart",
])("the title %j blocks a merge", (title) => {
  expect(isBlockingTitle(title)).toBe(true);
});

test.each([
  "Wipe the cache",
  "fix: wipe the cache",
  "Swipe to delete",
  "Add WIP limits to the board",
  "Draft the release notes",
  "fix(draft): keep the text",
  "Hold the lock while reading",
  "Do not merge adjacent cells",
  "wip.ts has a typo",
])("the title %j does not block a merge", (title) => {
  expect(isBlockingTitle(title)).toBe(false);
});
