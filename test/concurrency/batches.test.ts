import { expect, test } from "vitest";
import { createBatcher } from "#/lib/concurrency/batches.ts";

test("items that arrive during a batch share the next batch, and an invalid item fails without affecting the others", async () => {
  const storedBatches = [];
  const storeItem = createBatcher(async (items) => {
    await Promise.resolve();
    if (items.includes("bad")) throw new Error("refused");
    storedBatches.push(items);
    return items.map((item) => item.toUpperCase());
  });

  expect(await Promise.all(["a", "b", "c"].map(storeItem))).toEqual(["A", "B", "C"]);
  expect(storedBatches).toEqual([["a"], ["b", "c"]]);

  const resultPromises = ["d", "e", "bad", "f"].map((item) =>
    storeItem(item).catch(({ message }) => message),
  );
  expect(await Promise.all(resultPromises)).toEqual(["D", "E", "refused", "F"]);
  expect(storedBatches.flat()).toEqual(["a", "b", "c", "d", "e", "f"]);
});
