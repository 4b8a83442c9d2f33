import { expect, test } from "vitest";
import { postWebhook } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { startReceiver } from "./receiver.ts";

const sendWebhook = (url: string) =>
  postWebhook(
    { url, secret: null, allowedHosts: "any" },
    { id: "1", event: "merged", body: "{}" },
    new AbortController().signal,
  );

test("only a transient failure is retried", async () => {
  const { url } = await startReceiver(({ path }) => ({ status: Number(path.slice(1)) }));
  const outcomesByStatus = {
    200: "sent",
    204: "sent",
    302: "rejected",
    404: "rejected",
    408: "retry",
    429: "retry",
    500: "retry",
  };
  for (const [status, outcome] of Object.entries(outcomesByStatus)) {
    expect(await sendWebhook(`${url}/${status}`), status).toMatchObject({ outcome });
  }
});

test("a receiver can request a retry delay in seconds", async () => {
  const { url } = await startReceiver(({ path }) => ({
    status: 429,
    headers: { "retry-after": path.slice(1) },
  }));
  expect(await sendWebhook(`${url}/30`)).toMatchObject({ retryAt: expect.any(Date) });
  expect(await sendWebhook(`${url}/soon`)).toMatchObject({ outcome: "retry", retryAt: null });
});

test("a webhook is delivered to a loopback receiver only if its host is in allowedHosts", async () => {
  const { url, receivedRequests } = await startReceiver();
  const notification = { id: "1", event: "merged", body: "{}" };
  const sendWithAllowedHosts = (allowedHosts: string[]) =>
    postWebhook({ url, secret: null, allowedHosts }, notification, new AbortController().signal);
  expect(await sendWithAllowedHosts([])).toEqual({
    outcome: "rejected",
    error: expect.stringContaining("not public"),
  });
  expect(receivedRequests).toEqual([]);
  expect(await sendWithAllowedHosts([new URL(url).host])).toEqual({ outcome: "sent" });
});
