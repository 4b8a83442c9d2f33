import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { expect, onTestFinished, test } from "vitest";
import { syncPull } from "#/lib/workflows/sync/sync-pull.ts";
import { getBotOutput, SMALL_PANEL_POLICY, startTestApp, type TestApp } from "#/test/scenarios/test-app.ts";

const STALL_MS = 16_000;

/** Runs a sync whose clock is `getOffsetMs()` ahead, and which awaits `onBeforeWrite` after it has leased a comment. */
async function runSync({ services }: TestApp, pullId: number, getOffsetMs, onBeforeWrite = async () => {}) {
  const getInstallation = async (id: number) => {
    const installation = await services.github.getInstallation(id);
    const executeWrite: typeof installation.executeWrite = async (pull, write, ...remainingArgs) => {
      if (write.kind === "comment") await onBeforeWrite();
      return installation.executeWrite(pull, write, ...remainingArgs);
    };
    return { ...installation, executeWrite };
  };
  await syncPull(
    {
      ...services,
      github: { ...services.github, getInstallation },
      now: () => new Date(Date.now() + getOffsetMs()),
    },
    pullId,
    new AbortController().signal,
  );
}

test("a worker that stalls after it leases a comment does not send it", async () => {
  const app = await startTestApp({ policy: SMALL_PANEL_POLICY });
  const pull = await app.openPull({ "src/rate.ts": "export const rate = 19;\n" });
  const { id } = await app.getPullRow(pull);
  const listCommentEffects = async () =>
    (await app.loadPullHistory(pull)).effects.filter(({ write }) => write.kind === "comment");
  await app.runtime.jobs.stop();
  let offsetMs = 0;
  const getOffsetMs = () => offsetMs;

  // A second worker takes over the lease and sends the comment during the stall.
  await pull.addComment("author", "@tribunal help");
  await runSync(app, id, getOffsetMs, async () => {
    offsetMs += STALL_MS;
    await runSync(app, id, getOffsetMs);
  });
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
  expect(await listCommentEffects()).toMatchObject([{ status: "sent", error: null }]);

  // The stall begins after the request was passed to the HTTP client, as when it waits for a connection.
  const advanceClockOnce = ({ request }) => {
    if (request.method !== "POST" || !request.path.endsWith("/comments")) return;
    unsubscribe("undici:request:create", advanceClockOnce);
    offsetMs += STALL_MS;
  };
  subscribe("undici:request:create", advanceClockOnce);
  onTestFinished(() => void unsubscribe("undici:request:create", advanceClockOnce));
  await pull.addComment("author", "@tribunal help");
  await expect(runSync(app, id, getOffsetMs)).rejects.toThrow("lease");
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);

  offsetMs += STALL_MS;
  await runSync(app, id, getOffsetMs);
  expect(getBotOutput(pull).commentBodies).toHaveLength(2);

  // A second worker does not retry a request that started within the lease until GitHub's timeout has elapsed.
  await pull.addComment("author", "@tribunal help");
  await runSync(app, id, getOffsetMs, async () => {
    await runSync(app, id, () => offsetMs + 11_000);
    expect(getBotOutput(pull).commentBodies).toHaveLength(2);
  });
  expect(getBotOutput(pull).commentBodies).toHaveLength(3);
});
