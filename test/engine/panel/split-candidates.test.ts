import { expect, test } from "vitest";
import { createCandidate } from "#/lib/domain/findings/duplicates.ts";
import { splitCandidates } from "#/lib/engine/panel/split-candidates.ts";
import { buildRawFinding, TEST_LOCATION } from "#/test/domain/findings/fixtures.ts";

const buildCandidates = (path: string, candidateCount: number) =>
  Array.from({ length: candidateCount }, (_, index) =>
    createCandidate(
      buildRawFinding({ location: { ...TEST_LOCATION, path, start: candidateCount - index } }),
      index,
    ),
  );

test.each([
  ["no candidates", {}, []],
  ["a typical review", { b: 3, a: 2 }, ["a1 a2 b1 b2 b3"]],
])("batches are sorted by file and line for %s", (_, candidateCountsByPath, expected) => {
  const candidates = Object.entries(candidateCountsByPath).flatMap(([path, candidateCount]) =>
    buildCandidates(path, candidateCount),
  );
  expect(
    splitCandidates({ candidates, leads: [] }).map((batch) =>
      batch.candidates.map(({ location }) => `${location.path}${location.start}`).join(" "),
    ),
  ).toEqual(expected);
});

test("a file's candidates are split only if they exceed the batch size, and handoff notes are added to the last batch", () => {
  const candidates = [...buildCandidates("a", 12), ...buildCandidates("b", 12), ...buildCandidates("c", 22)];
  const batches = splitCandidates({ candidates, leads: [{ number: 99, from: "spec", note: "Check it." }] });

  expect(batches.map((batch) => [batch.candidates.length, batch.leads.length])).toEqual([
    [12, 0],
    [12, 0],
    [11, 0],
    [11, 1],
  ]);
});

test("batches have similar sizes", () => {
  const candidates = Array.from({ length: 22 }, (_, index) => buildCandidates(`file${index}`, 1)).flat();
  expect(splitCandidates({ candidates, leads: [] }).map((batch) => batch.candidates.length)).toEqual([
    11, 11,
  ]);
});
