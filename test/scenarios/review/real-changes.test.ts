import { afterAll, beforeAll, expect, test } from "vitest";
import { listMissedHunks, loadPlainHunks } from "#/test/bench/harness/plain-diff.ts";
import { seedDefects } from "#/test/bench/harness/seeded-defects.ts";
import { type BenchmarkServer, startServer } from "#/test/bench/harness/server.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";

let server: BenchmarkServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.close());

test("a release of fastify is delivered as a webhook, is read in full, and gets one review", async () => {
  const change = await loadNpmChange("fastify");
  const hunks = await loadPlainHunks(change);
  const defects = seedDefects(hunks, 10);
  server.panel.defects = defects;

  const repo = await server.createRepository(change);
  const { pull, calls, apiRequests } = await server.openPull(repo, change);

  expect(hunks).toHaveLength(69);
  expect(listMissedHunks(hunks, calls)).toEqual([]);
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(pull.threads).toHaveLength(defects.length);
  expect(new Set(pull.threads.map(({ side }) => side))).toEqual(new Set(["LEFT", "RIGHT"]));
  for (const { title, line } of defects) {
    const side = line.side === "base" ? "LEFT" : "RIGHT";
    expect(getBotOutput(pull).getThreadByTitle(title)).toMatchObject({
      path: line.path,
      line: line.number,
      side,
    });
  }
  expect(apiRequests.length).toBeLessThanOrEqual(12);
});

test("comments on both sides of a renamed file use its new path", async () => {
  const change = await loadNpmChange("fastify");
  const [oldPath, path] = ["test/delete.test.js", "test/methods/delete.test.js"];
  const hunks = (await loadPlainHunks(change)).filter(([line]) => line?.path === oldPath);
  const defects = seedDefects(hunks, 2);
  server.panel.defects = defects;
  const repo = await server.createRepository(change);
  const files = { [oldPath]: null, [path]: await change.runGit("show", `${change.head}:${oldPath}`) };

  const { pull } = await server.observeReview(() =>
    repo.openPull({ fromGit: { dir: change.dir, ref: change.head }, files }),
  );

  expect(defects.map(({ title }) => getBotOutput(pull).getThreadByTitle(title))).toMatchObject([
    { path, side: "RIGHT", line: defects[0]?.line.number },
    { path, side: "LEFT", line: defects[1]?.line.number },
  ]);
});
