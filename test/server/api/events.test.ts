import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { publishPullChange } from "#/db/changes.ts";
import { iteration, pull } from "#/db/schema/index.ts";
import { MAX_STREAMS } from "#/lib/server/api/routers/events/events.ts";
import { recordStage } from "#/lib/workflows/iteration/stages.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

async function subscribeToEvents({ client }) {
  const stream = await client.events();
  expect((await stream.next()).value).toEqual({ kind: "ready" });
  const [receivedPullIds, otherEventKinds] = [[], []];
  const endPromise = (async () => {
    for await (const { kind, pullId } of stream) {
      if (kind === "changed") receivedPullIds.push(pullId);
      else otherEventKinds.push(kind);
    }
  })();
  return { receivedPullIds, otherEventKinds, endPromise };
}

async function collectGarbage() {
  setFlagsFromString("--expose-gc");
  await nextTurn();
  runInNewContext("gc")();
}

test("a stream sends events for a pull request only while its viewer has access", async () => {
  const app = await startTestApp();
  const wikiRepository = await app.runAndWaitUntilIdle(
    app.github.createRepository("acme/wiki", { collaborators: { colleague: "read", editor: "read" } }),
  );
  const [writerStream, editorStream] = [
    await subscribeToEvents(await createUserApi(app, "colleague")),
    await subscribeToEvents(await createUserApi(app, "editor")),
  ];
  const shopPullId = (await app.getPullRow(await app.openPull({ "a.ts": "export const a = 1;\n" }))).id;
  const draftPull = await app.runAndWaitUntilIdle(
    wikiRepository.openPull({ files: { "a.md": "A\n" }, draft: true }),
  );
  const wikiPullId = (await app.getPullRow(draftPull, wikiRepository.id)).id;
  // Notifications are ordered, so a client that receives this one has received all earlier ones.
  const [{ id: sentinelPullId }] = await app.db
    .insert(pull)
    .values({ repositoryId: wikiRepository.id, number: 99, state: "closed" })
    .returning();
  await publishPullChange(app.db, sentinelPullId);
  await expect
    .poll(() => [...new Set(writerStream.receivedPullIds)])
    .toEqual([shopPullId, wikiPullId, sentinelPullId]);
  await expect.poll(() => [...new Set(editorStream.receivedPullIds)]).toEqual([wikiPullId, sentinelPullId]);

  writerStream.receivedPullIds.length = 0;
  const [{ id, fencingToken }] = await app.db
    .select()
    .from(iteration)
    .where(eq(iteration.pullId, shopPullId));
  await recordStage(
    app.services,
    { id, fencingToken, pullId: shopPullId },
    { part: 9, role: "judge", task: "rule", status: "running" },
  );
  await expect.poll(() => writerStream.receivedPullIds).toEqual([shopPullId]);

  app.repo.setRole("colleague", null);
  await app.runAndWaitUntilIdle(Promise.resolve(app.github.revokeAuthorization("editor")));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 55_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  writerStream.receivedPullIds.length = 0;
  await publishPullChange(app.db, shopPullId);
  await publishPullChange(app.db, wikiPullId);
  await expect.poll(() => writerStream.receivedPullIds).toEqual([wikiPullId]);
  expect(writerStream.otherEventKinds).toEqual(["access_reduced"]);
  await editorStream.endPromise;

  app.runtime.api.endStreams();
  await writerStream.endPromise;
});

test("streams per user are limited, and closing one frees a slot", async () => {
  const app = await startTestApp();
  const [writerApi, authorApi] = [await createUserApi(app, "colleague"), await createUserApi(app, "author")];
  const controllers = Array.from({ length: MAX_STREAMS }, () => new AbortController());
  for (const { signal } of controllers) await (await writerApi.client.events(undefined, { signal })).next();

  await expect(writerApi.client.events()).rejects.toMatchObject({
    status: 429,
    message: expect.stringContaining("streams open"),
  });
  await subscribeToEvents(authorApi);
  await collectGarbage();
  controllers[0].abort();
  await subscribeToEvents(writerApi);
  app.runtime.api.endStreams();
});
