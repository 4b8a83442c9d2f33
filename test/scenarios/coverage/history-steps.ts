import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import type { TestApp } from "#/test/scenarios/test-app.ts";

/** Readable, vendored, ignored, generated and lockfile paths. Each extension has a readable path and an unread path. */
export const CANDIDATE_PATHS = [
  "src/a.ts",
  "src/b.ts",
  "src/c.lock",
  "vendor/a.ts",
  "vendor/b.ts",
  "docs/a.ts",
  "gen/a.ts",
  "src/yarn.lock",
  "Gemfile.lock",
];

/** The line count of each file. It exceeds the 20 context lines that a later iteration shows around an edit. */
const FILE_LINE_COUNT = 60;

const STEP_WEIGHTS = {
  add: 1,
  edit: 3,
  rename: 5,
  revert: 1,
  forcePush: 1,
  rebase: 1,
  mergeBase: 1,
  changeBase: 1,
  changePolicy: 2,
};

/** `source` and `target` are indexes of a file, a line or an earlier head, modulo the number of candidates. */
export const stepArbitrary = fc.record({
  kind: fc.constantFrom(
    ...Object.entries(STEP_WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind)),
  ),
  source: fc.nat(999),
  target: fc.nat(999),
});

export const STEP_KINDS = Object.keys(STEP_WEIGHTS);

let createdLineCount = 0;
/** Returns a unique line, so that a line in a model request identifies a line of the diff. */
const createLine = () => `callFunction${++createdLineCount}();`;
export const createText = () => Array.from({ length: FILE_LINE_COUNT }, () => `${createLine()}\n`).join("");

export const runGit = ({ repo }: TestApp, ...args: string[]) =>
  execFileSync("git", ["--git-dir", repo.gitDir, ...args], { encoding: "utf8" });

const selectItem = (items, index) => items[index % items.length];

/** Returns `applyStep`, which applies a step to `pull`, and `state`, which tracks the current base branch. */
export function createHistory(app: TestApp, pull: PullHandle) {
  const heads = [pull.head];
  const state = { baseBranch: "main", isIgnored: true, isGenerated: true };
  const listPaths = (head = pull.head) =>
    runGit(app, "ls-tree", "-r", "--name-only", head, "--", ...CANDIDATE_PATHS)
      .split("\n")
      .filter(Boolean);
  const readFile = (path, head = pull.head) => runGit(app, "show", `${head}:${path}`);
  const selectUnusedPath = (index) =>
    selectItem(
      CANDIDATE_PATHS.filter((path) => !listPaths().includes(path)),
      index,
    );

  function editLine(text, index) {
    return text
      .split("\n")
      .with(index % FILE_LINE_COUNT, createLine())
      .join("\n");
  }
  function advanceMain() {
    state.isGenerated = !state.isGenerated;
    const attributes = `gen/** linguist-generated=${state.isGenerated}\n`;
    return app.repo.commitFiles("main", { "src/base.ts": createText(), ".gitattributes": attributes });
  }
  const stepHandlersByKind = {
    add: ({ target: targetIndex }) => pull.push({ [selectItem(CANDIDATE_PATHS, targetIndex)]: createText() }),
    edit: ({ target: targetIndex }) =>
      pull.push(Object.fromEntries(listPaths().map((path) => [path, editLine(readFile(path), targetIndex)]))),
    rename({ source: sourceIndex, target: targetIndex }) {
      const [oldPath, newPath] = [selectItem(listPaths(), sourceIndex), selectUnusedPath(targetIndex)];
      const text = readFile(oldPath);
      return pull.push({
        [oldPath]: null,
        [newPath ?? oldPath]: targetIndex % 2 ? text : editLine(text, targetIndex),
      });
    },
    revert({ source: sourceIndex }) {
      const head = selectItem(heads, sourceIndex);
      const restoredEntries = listPaths(head).map((path) => [path, readFile(path, head)]);
      return pull.push(Object.fromEntries([...listPaths().map((path) => [path, null]), ...restoredEntries]));
    },
    forcePush: ({ source: sourceIndex }) => pull.resetHead(selectItem(heads, sourceIndex)),
    rebase: () => advanceMain().then(() => (state.baseBranch === "main" ? pull.rebase() : undefined)),
    mergeBase: () =>
      advanceMain().then(() => (state.baseBranch === "main" ? pull.mergeBaseBranch() : undefined)),
    changeBase() {
      state.baseBranch = state.baseBranch === "main" ? "release" : "main";
      return pull.changeBase(state.baseBranch);
    },
    changePolicy() {
      state.isIgnored = !state.isIgnored;
      return app.setPolicy({ ignore_paths: state.isIgnored ? ["docs/**"] : [] });
    },
  };
  return {
    state,
    async applyStep(step) {
      await app.runAndWaitUntilIdle(stepHandlersByKind[step.kind](step));
      heads.push(pull.head);
    },
  };
}
