import { expect, test } from "vitest";
import { findAnchorLine, listFiles } from "#/components/pull/diff/files.ts";
import { getTokenColorClass, highlightHunks } from "#/components/pull/diff/highlight.ts";
import { buildTimelineEntries, collapseDuplicateWrites } from "#/components/pull/timeline/entries.ts";
import { listResultLines, summarizeRoles } from "#/components/pull/timeline/roles.ts";
import { addExcerpts, computeHunks, truncateHunks } from "#/lib/server/api/routers/pulls/code/hunks.ts";

const toTimestamp = (epochSeconds: number) => new Date(epochSeconds * 1000).toISOString();
const buildLocation = (path: string, startLine = 1, endLine = startLine, side = "head") => ({
  path,
  side,
  start: startLine,
  end: endLine,
});

test("the timeline is ordered, lists each new head once and groups consecutive writes", () => {
  const buildIteration = (number, headSha, epochSeconds) => ({
    number,
    head: headSha,
    baseRef: "main",
    createdAt: toTimestamp(epochSeconds),
  });
  const timelineEntries = buildTimelineEntries({
    iterations: [buildIteration(1, "a", 1), buildIteration(2, "a", 5), buildIteration(3, "b", 7)],
    acts: [{ id: 1, at: toTimestamp(5) }],
    writes: [2, 3, 6].map((epochSeconds) => ({ id: epochSeconds, at: toTimestamp(epochSeconds) })),
  });
  expect(timelineEntries.map(({ key }) => key).join(" ")).toBe(
    "head:1 iteration:1 write:2 act:1 iteration:2 write:6 head:3 iteration:3",
  );
  expect(timelineEntries[2].writes).toHaveLength(2);
});

test("writes with the same text share one line, unless one has details", () => {
  const baseWrite = { title: "Resolve", status: "sent", texts: [], url: null, error: null };
  const writes = [{ ...baseWrite }, { ...baseWrite, error: "Gone" }, { ...baseWrite }];
  expect(collapseDuplicateWrites(writes).map(({ title }) => title)).toEqual(["Resolve ×2", "Resolve"]);
});

test("a role has one row for all its parts, is running until the last part ends and reports failures first", () => {
  const buildStage = (partNumber, status, lines, endEpochSeconds) => ({
    ...{ role: "spec", part: partNumber, task: "", status, lines, dollars: 0.25 },
    ...{ startedAt: toTimestamp(partNumber), endedAt: endEpochSeconds && toTimestamp(endEpochSeconds) },
  });
  const stages = [
    buildStage(1, "done", ["P1 a.ts"], 9),
    buildStage(2, "failed", ["Busy"], 3),
    buildStage(3, "failed", ["Busy"], 4),
  ];
  const reviewIteration = { kind: "review", trigger: "change", reviewers: ["spec"], stages };

  const endedRoles = summarizeRoles({ ...reviewIteration, status: "incomplete" });
  expect(endedRoles).toMatchObject([
    { status: "failed", startedAt: toTimestamp(1), endedAt: toTimestamp(9), dollars: 0.75 },
  ]);
  expect(listResultLines(endedRoles[0])).toEqual(["Busy", "P1 a.ts"]);
  expect(
    summarizeRoles({
      ...reviewIteration,
      status: "running",
      stages: [...stages, buildStage(4, "running", [], null)],
    }),
  ).toMatchObject([
    { status: "running", endedAt: null },
    { role: "critic", status: "expected" },
    { role: "judge", status: "expected" },
  ]);
});

test("files are sorted by their most severe open finding, and a finding outside the change gets a file entry", () => {
  const files = [
    { path: "lock", read: false },
    ...["plain", "settled", "minor"].map((path) => ({ path, read: true })),
    { path: "renamed", oldPath: "old", read: true },
  ];
  const findings = [
    ["minor", "P2", "open"],
    ["settled", "P0", "fixed"],
    ["outside", "P1", "open"],
    ["old", "P0", "open"],
  ].map(([path, severity, status], number) => ({ number, severity, status, location: buildLocation(path) }));
  expect(
    listFiles(files, findings, findings)
      .map(({ path }) => path)
      .join(" "),
  ).toBe("renamed outside minor settled plain lock");
});

test("a finding is shown below its last line on its own side, and no line is duplicated for it", () => {
  const oldText = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join("");
  const newText = oldText.replace("line 2\n", "two\n");
  const hunks = computeHunks(oldText, newText).map(({ lines }) => ({ lines, newStart: 1 }));
  const hunksWithExcerpts = addExcerpts(hunks, newText.split("\n"), [
    buildLocation("a", 4, 7),
    buildLocation("a", 17),
  ]);

  expect(
    hunksWithExcerpts.map(({ lines }) => lines.flatMap(({ newNumber }) => newNumber ?? []).join()),
  ).toEqual(["1,2,3,4,5", "6,7,8,9,10", "14,15,16,17,18,19,20"]);
  expect(
    [buildLocation("a", 2), buildLocation("a", 2, 2, "base"), buildLocation("a", 0)].map(
      (location) => findAnchorLine(hunksWithExcerpts, location)?.text,
    ),
  ).toEqual(["two", "line 2", undefined]);
});

test("an oversized diff is truncated, and the omitted line count is reported", () => {
  const { hunks, omittedLines } = truncateHunks(
    computeHunks("", `${"x".repeat(2_000)}\n${"y\n".repeat(5_009)}`),
  );
  expect([hunks[0].lines.length, hunks[0].lines[0].text.length, omittedLines]).toEqual([5_000, 1_001, 10]);
});

test("highlighting preserves every character, and tokenizes each side separately", async () => {
  const hunks = computeHunks("/* old\nreturn <b>;\n", "// new\nreturn <b>;\n");
  const [lines] = await highlightHunks("src/a.ts", hunks);
  expect(lines.map((tokens) => tokens.map(({ text }) => text).join(""))).toEqual([
    "/* old",
    "// new",
    "return <b>;",
  ]);
  expect(lines.map(([firstToken]) => getTokenColorClass(firstToken.types))).toEqual([
    "text-muted",
    "text-muted",
    "text-merged",
  ]);
  expect(await highlightHunks("constructor", hunks)).toBeNull();
});
