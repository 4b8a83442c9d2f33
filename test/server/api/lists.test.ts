import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { pull } from "#/db/schema/index.ts";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createDashboardClient } from "#/test/scenarios/user-actions/dashboard-client.ts";
import { createUserApi } from "#/test/support/api.ts";

const pickSignInFile = (path) => ({ [path]: SIGN_IN_FILES[path] });

test("the inbox lists pull requests that need user action, and the history finds each pull request", async () => {
  const app = await startTestApp({ defects: SIGN_IN_DEFECTS, policy: { hold: ["COMMENT"] } });
  const blockedPull = await app.openPull(pickSignInFile("src/user.service.ts"), {
    title: "Look up users in src/user.service.ts",
  });
  const heldPull = await app.openPull(pickSignInFile("src/auth.guard.ts"), {
    title: "Guard the café's pages",
    author: "colleague",
  });
  const cleanPull = await app.openPull({ "a.md": "A\n" }, { title: "Describe 2 pages" });
  await app.runAndWaitUntilIdle(blockedPull.merge("maintainer"));
  await app.runAndWaitUntilIdle(cleanPull.merge("maintainer"));
  app.panel.interceptRequest = () => ({ text: "No JSON here." });
  const incompletePull = await app.openPull(
    { "b.ts": "export const b = 1;\n" },
    { title: "修复login页面的错误" },
  );

  const { lists: listsApi } = (await createUserApi(app, "colleague")).client;
  expect(await listsApi.inboxCount()).toEqual({ all: 2, mine: 1 });
  expect((await listsApi.inbox({})).items).toMatchObject([
    {
      number: incompletePull.number,
      holds: [],
      attention: ["The review could not be completed."],
      status: { code: "incomplete" },
    },
    { number: heldPull.number, unfixed: { P0: 0, P1: 1, P2: 0 }, holds: [{ of: "review" }] },
  ]);
  const { items: ownItems } = await listsApi.inbox({ mine: true });
  expect(ownItems.map(({ number }) => number)).toEqual([heldPull.number]);
  await app.submitAction(heldPull, { kind: "release", holdId: ownItems[0].holds[0].id });
  await app.runAndWaitUntilIdle(incompletePull.close("author"));
  expect(await listsApi.inboxCount()).toEqual({ all: 0, mine: 0 });

  for (const [query, ...expectedPulls] of [
    [{ search: " " }, blockedPull, heldPull, cleanPull, incompletePull],
    [{ search: "PAGE" }, heldPull, cleanPull],
    [{ search: "service look" }, blockedPull],
    [{ search: "user.service.ts" }, blockedPull],
    [{ search: "café's" }, heldPull],
    [{ search: "colleague" }, heldPull],
    [{ search: "2" }, heldPull, cleanPull],
    [{ search: "#2" }, heldPull],
    [{ search: "(guard) & !pages:* \\" }, heldPull],
    [{ search: "Acme/shop#2" }, heldPull],
    [{ search: "acme/shop #2" }, heldPull],
    [{ search: "shop#2 guard" }, heldPull],
    [{ search: "apex/shop#2" }],
    [{ search: "页面" }, incompletePull],
    [{ search: "login页面" }, incompletePull],
    [{ search: "面页" }],
    [{ search: "%" }],
    [{ search: "pages", state: "merged" }, cleanPull],
    [{ decision: "COMMENT", state: "open" }, heldPull],
    [{ author: "Colleague" }, heldPull],
    [{ mergedUnfixed: true }, blockedPull],
    [{ repositoryId: app.repo.id + 1 }],
  ]) {
    const foundNumbers = (await listsApi.pulls(query)).items.map(({ number }) => number);
    expect
      .soft(foundNumbers.sort(), JSON.stringify(query))
      .toEqual(expectedPulls.map(({ number }) => number));
  }
  await expect(listsApi.pulls({ cursor: "2" })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining("cursor"),
  });
});

test("pagination skips and repeats no row, with equal timestamps and beyond the newest rows", async () => {
  const app = await startTestApp();
  const rows = Array.from({ length: 200 }, (_, index) => ({
    repositoryId: app.repo.id,
    number: index + 1,
    title: index % 40 === 0 ? "Rare" : "Common",
    state: "closed",
    updatedAt: new Date(Date.UTC(2026, 0, 1 + Math.floor(index / 7))),
  }));
  await app.db.insert(pull).values(rows);
  const { lists: listsApi } = (await createUserApi(app, "triager")).client;
  async function listAllPages(query, cursor) {
    const { items, nextCursor } = await listsApi.pulls({ ...query, cursor });
    return [
      ...items.map(({ number }) => number),
      ...(nextCursor ? await listAllPages(query, nextCursor) : []),
    ];
  }
  const listNumbersByTitle = (...titles) =>
    rows.flatMap(({ number, title }) => (titles.includes(title) ? number : [])).reverse();

  expect(await listAllPages({ limit: 50 })).toEqual(listNumbersByTitle("Rare", "Common"));
  expect(await listAllPages({ limit: 60, search: "comm" })).toEqual(listNumbersByTitle("Common"));
  expect(await listAllPages({ limit: 1, search: "rare" })).toEqual(listNumbersByTitle("Rare"));

  app.github.webhooks.target = null;
  await app.db.delete(pull);
  await app.repo.openPull({ author: "author", title: "From before", files: { "a.md": "A\n" } });
  await app.db.execute("update repository set connected_at = now() + interval '1 hour'");
  await app.runSweep();
  const expectedBacklogPage = { items: [{ title: "From before", author: "author", decision: null }] };
  expect(await listsApi.pulls({})).toMatchObject(expectedBacklogPage);
  await app.db
    .update(pull)
    .set({ title: null, syncedAt: new Date(Date.now() + 60_000) })
    .where(eq(pull.number, 1));
  await app.runSweep();
  expect(await listsApi.pulls({})).toMatchObject(expectedBacklogPage);
});

test("a row names the user who overrode its decision, until a push ends the override", async () => {
  const app = await startTestApp({ defects: SIGN_IN_DEFECTS });
  const blockedPull = await app.openPull(pickSignInFile("src/user.service.ts"));
  const { lists: listsApi } = (await createUserApi(app, "colleague")).client;
  const action = { kind: "override", decision: "APPROVE", reason: "Only staff reach it." };

  await (await createDashboardClient(app, "colleague")).submitAction(blockedPull, action);
  expect((await listsApi.pulls({})).items).toMatchObject([
    { decision: "APPROVE", overriddenBy: "colleague" },
  ]);

  await app.runAndWaitUntilIdle(blockedPull.push({ "a.md": "A\n" }));
  expect((await listsApi.pulls({})).items).toMatchObject([
    { decision: "REQUEST_CHANGES", overriddenBy: null },
  ]);
});
