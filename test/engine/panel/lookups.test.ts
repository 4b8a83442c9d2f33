import { expect, test, vi } from "vitest";
import { findConfirmingCode } from "#/lib/engine/panel/confirming-code.ts";
import { runLookups } from "#/lib/engine/panel/lookups.ts";
import { addQueryCache } from "#/lib/engine/panel/query-cache.ts";
import { buildRawFinding } from "#/test/domain/findings/fixtures.ts";

const FILE_PATHS = [
  "script/test",
  "script/spec",
  "test/cart.ts",
  "app/spec/tax.ts",
  "a/lib/a.ts",
  "b/lib/b.ts",
];
const EMPTY_SEARCH_RESULT = { hits: [], hasMore: false };

const createFakeRepository = (searchText, findDefinitions = async () => []) =>
  addQueryCache({
    change: [],
    isIgnored: () => false,
    head: { listFiles: async () => FILE_PATHS, readFile: async () => null, search: searchText },
    symbols: { findDefinitions },
  });

test.each([
  ["test", "test"],
  ["./test/", "test"],
  ["spec", "app/spec"],
  ["tax.ts", "app/spec/tax.ts"],
  ["script/test", "script/test"],
  [".", undefined],
  ["", undefined],
])("a lookup under %j searches %j", async (lookupPath, expectedSearchPath) => {
  const searchText = vi.fn(async () => EMPTY_SEARCH_RESULT);
  await runLookups(createFakeRepository(searchText), [{ number: 1, text: "total", under: lookupPath }]);
  expect(searchText.mock.calls).toMatchObject([[{ searchPath: expectedSearchPath }]]);
});

test.each(["missing", "tes", "lib", "../test", "/"])(
  "a lookup under %j is reported as not searched",
  async (lookupPath) => {
    const searchText = vi.fn();
    const [{ summary }] = await runLookups(createFakeRepository(searchText), [
      { number: 1, text: "total", under: lookupPath },
    ]);
    expect(summary).toContain("Not searched:");
    expect(searchText).not.toHaveBeenCalled();
  },
);

test("a batch's queries are deduplicated, capped evenly across findings, limited in concurrency and reused", async () => {
  let [activeCount, maxActiveCount] = [0, 0];
  const createQueryMock = (queryResult) =>
    vi.fn(async () => {
      activeCount += 1;
      maxActiveCount = Math.max(maxActiveCount, activeCount);
      await new Promise((resolve) => setImmediate(resolve));
      activeCount -= 1;
      return queryResult;
    });
  const [searchText, findDefinitions] = [createQueryMock(EMPTY_SEARCH_RESULT), createQueryMock([])];
  const repository = createFakeRepository(searchText, findDefinitions);
  const lookups = Array.from({ length: 400 }, (_, index) => ({
    number: Math.floor(index / 20),
    text: index % 20 === 0 ? "shared" : `lookup${index}`,
    under: "",
  }));
  const rawFindings = Array.from({ length: 100 }, (_, index) =>
    buildRawFinding({ assumptions: `\`loadRow${index}\` is called.` }),
  );

  const criticCode = await findConfirmingCode(repository, rawFindings, lookups);
  expect(await findConfirmingCode(repository, rawFindings, lookups)).toEqual(criticCode);

  expect(criticCode.summaries).toHaveLength(60);
  expect(criticCode.summaries.join()).toContain('"lookup382"');
  expect(searchText).toHaveBeenCalledTimes(60 + 40);
  // Each name is resolved from the finding's file, and then in all files.
  expect(findDefinitions).toHaveBeenCalledTimes(2 * 40);
  expect(maxActiveCount).toBe(8);
});

test("a failed search is not cached", async () => {
  const repository = createFakeRepository(
    vi.fn().mockRejectedValueOnce(new Error("EAGAIN")).mockResolvedValue(EMPTY_SEARCH_RESULT),
  );
  await expect(repository.head.search({ text: "total" })).rejects.toThrow("EAGAIN");
  expect(await repository.head.search({ text: "total" })).toEqual(EMPTY_SEARCH_RESULT);
});
