import { expect, test } from "vitest";
import { addRenamedPathGlobs } from "#/lib/domain/findings/follow-renames.ts";
import { toFileGlob } from "#/lib/domain/findings/lesson.ts";
import { selectLessons } from "#/lib/domain/findings/select-lessons.ts";
import { globListSchema } from "#/lib/domain/policy/fields.ts";
import { createPathMatcher } from "#/lib/domain/policy/globs.ts";

test("a brief selects lessons that match its paths first, then the newest, up to the size limit", () => {
  const buildGlobalLessons = (textLength) =>
    Array.from({ length: 30 }, (_, index) => ({ id: index + 3, text: "x".repeat(textLength), paths: [] }));
  const pathScopedLessons = [
    { id: 1, text: "Cents.", paths: ["src/", "!*.test.ts"] },
    { id: 2, text: "Pin it.", paths: [".github/"] },
  ];
  const selectLessonIds = (lessons, path) =>
    selectLessons(lessons, { paths: [path], getText: () => "" }).lessons.map(({ id }) => id);

  expect(selectLessonIds([...pathScopedLessons, ...buildGlobalLessons(1_000)], "src/cart.ts")).toEqual([
    1, 32, 31, 30, 29, 28,
  ]);
  expect(selectLessonIds(buildGlobalLessons(10), "src/cart.ts")).toHaveLength(20);
  expect(selectLessonIds(pathScopedLessons, "src/cart.test.ts")).toEqual([]);
});

test.each(["index.ts", "app/(shop)/[id]/page.tsx", "a/{b,c}*.ts", "!a/b.ts", "-a/b.ts"])(
  "the glob of %s is valid, and matches that file but not another with the same name",
  (path) => {
    expect([path, `other/${path}`].filter(createPathMatcher(globListSchema.parse(toFileGlob(path))))).toEqual(
      [path],
    );
  },
);

test("over the limit, an old lesson about the changed code is selected, and the omitted ones are listed", () => {
  const newerLessons = Array.from({ length: 21 }, (_, index) => ({
    id: index + 2,
    text: "The logs return JSON.",
    paths: [],
  }));
  const { lessons, guidance } = selectLessons(
    [...newerLessons, { id: 1, text: "Rounding of prices is intended.", paths: [] }],
    {
      paths: ["src/cart.ts"],
      getText: () => "return roundPrice(total);",
    },
  );

  expect(lessons[0].id).toBe(1);
  expect(guidance.filter(({ status }) => status === "omitted")).toMatchObject([
    { id: "L-2", reason: "over_budget" },
    { id: "L-3", reason: "over_budget" },
  ]);
});

test.for([
  { globs: ["src/a.ts"], expected: ["src/a.ts", "lib/b.ts"] },
  { globs: ["src/"], expected: ["src/", "lib/b.ts"] },
  { globs: ["*.ts"], expected: ["*.ts"] },
  { globs: ["docs/"], expected: ["docs/"] },
  { globs: [], expected: [] },
  { globs: ["src/", "x".repeat(1_990)], expected: ["src/", "x".repeat(1_990)] },
])(
  "a rename adds a glob only for a file that leaves the lesson's paths, within the limit (%#)",
  ({ globs, expected }) => {
    expect(addRenamedPathGlobs(globs, [{ oldPath: "src/a.ts", path: "lib/b.ts" }])).toEqual(expected);
  },
);
