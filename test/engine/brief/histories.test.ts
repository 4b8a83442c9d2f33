import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeCoverage } from "#/lib/domain/diff/coverage.ts";
import { diffTexts } from "#/lib/domain/diff/diff-texts.ts";
import { computeDiffSinceBaseline } from "#/lib/engine/brief/incremental-diff.ts";
import { listChangedLines } from "#/test/domain/diff/changes.ts";

/** A file's path and content at one commit. */
type FileVersion = { path: string; lines: string[] };

/** The initial line count, well above the 20 context lines that a later iteration shows around an edit. */
const FILE_LINE_COUNT = 60;
const FILE_PATHS = ["a.ts", "b.ts", "a.txt", "vendor/a.ts"];

const stepArbitrary = fc.record({
  kind: fc.constantFrom("edit", "insert", "remove", "rename", "revert", "rebase", "changeBase"),
  index: fc.nat(999),
});

let createdLineCount = 0;
/** Creates a line with unique text, so that the text alone identifies the line in a diff. */
const createLine = () => `callFunction${++createdLineCount}();`;
const createLines = () => Array.from({ length: FILE_LINE_COUNT }, createLine);

function diffVersions(oldVersion: FileVersion | null, newVersion: FileVersion) {
  const [oldText, newText] = [oldVersion, newVersion].map((version) =>
    version?.lines.map((line) => `${line}\n`).join(""),
  );
  const oldPath = oldVersion?.path ?? newVersion.path;
  if (oldText === newText && oldPath === newVersion.path) return [];
  const status = oldVersion ? (oldPath === newVersion.path ? "modified" : "renamed") : "added";
  const hunks = diffTexts(oldText ?? "", newText);
  return [
    {
      path: newVersion.path,
      oldPath,
      status,
      oldBlob: oldText ?? null,
      oldMode: "100644",
      newMode: "100644",
      hunks,
    },
  ];
}

/** Returns the base and the head after one step. `history` contains the earlier states, oldest first. */
function applyStep(history, { kind, index }) {
  const { base, head } = history.at(-1);
  const spliceHead = (removedCount, ...lines) => ({
    base,
    head: { ...head, lines: head.lines.toSpliced(index % head.lines.length, removedCount, ...lines) },
  });
  const prependLine = (version, line) => version && { ...version, lines: [line, ...version.lines] };
  const line = createLine();
  return {
    edit: () => spliceHead(1, line),
    insert: () => spliceHead(0, line),
    remove: () => spliceHead(1),
    rename: () => ({ base, head: { ...head, path: FILE_PATHS[index % FILE_PATHS.length] } }),
    revert: () => history[index % history.length],
    rebase: () => ({ base: prependLine(base, line), head: prependLine(head, line) }),
    changeBase: () => ({ base: history[index % history.length].head, head }),
  }[kind]();
}

test("after any history of pushes, each changed line of a readable file was included in a review", async () => {
  const stepsArbitrary = fc.array(stepArbitrary, { minLength: 8, maxLength: 8 });
  const property = fc.property(
    stepsArbitrary,
    fc.boolean(),
    fc.constantFrom(...FILE_PATHS),
    async (steps, isAdded, path) => {
      const head = { path, lines: createLines() };
      const history = [{ base: isAdded ? null : { path, lines: head.lines.with(30, createLine()) }, head }];
      const loadReadableChange = ({ base, head }) =>
        head.path.startsWith("vendor/") ? [] : diffVersions(base, head);
      const reviewedLines = new Set(listChangedLines(loadReadableChange(history[0])));

      for (const step of steps) {
        const [previousState, currentState] = [history.at(-1), applyStep(history, step)];
        history.push(currentState);
        const change = loadReadableChange(currentState);
        const { files } = await computeDiffSinceBaseline(change, {
          head: "previous",
          coverage: computeCoverage(loadReadableChange(previousState)),
          interdiff: diffVersions(previousState.head, currentState.head),
          hasSameBase: step.kind !== "changeBase",
        });
        for (const line of listChangedLines(files)) reviewedLines.add(line);
        expect(listChangedLines(change).filter((line) => !reviewedLines.has(line))).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
