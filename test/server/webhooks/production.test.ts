import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { delivery } from "#/db/schema/index.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import { startProduction } from "#/test/support/production.ts";
import { createTestEnvironment } from "#/test/support/test-environment.ts";
import { buildSignedRequest } from "./signed-request.ts";

const OVERSIZED_BYTE_COUNT = 25 * 1024 * 1024 + 1;

async function sendPartialRequest(url, headers, firstChunk) {
  const clientRequest = request(url, { method: "POST", headers });
  clientRequest.write(firstChunk);
  const [response] = await once(clientRequest, "response");
  clientRequest.on("error", () => {}).destroy();
  return response.statusCode;
}

test("the built server rejects unsigned, oversized and malformed deliveries, and stores valid ones once", async () => {
  const { github, env, close } = await createTestEnvironment();
  onTestFinished(close);
  const server = await startProduction(env);
  onTestFinished(server.kill);
  const url = `${server.url}/api/github/webhook`;
  const secret = github.app.webhookSecret;
  const fetchStatus = async (options) => (await fetch(url, options)).status;

  expect(await fetchStatus(buildSignedRequest("another secret", "{}"))).toBe(401);
  expect(await fetchStatus({ ...buildSignedRequest(secret, "{}"), body: "{ }" })).toBe(401);
  for (const signature of [null, "", "sha256=", "é".repeat(71)])
    expect(await fetchStatus(buildSignedRequest(secret, "{}", { "x-hub-signature-256": signature }))).toBe(
      401,
    );
  expect(await sendPartialRequest(url, { "content-length": OVERSIZED_BYTE_COUNT }, "{")).toBe(413);
  expect(
    await sendPartialRequest(url, { "transfer-encoding": "chunked" }, Buffer.alloc(OVERSIZED_BYTE_COUNT)),
  ).toBe(413);
  for (const body of ["", "{", "[]", "null", "payload=%7B%7D"])
    expect(await fetchStatus(buildSignedRequest(secret, body))).toBe(400);
  for (const header of ["x-github-delivery", "x-github-event"])
    expect(await fetchStatus(buildSignedRequest(secret, "{}", { [header]: null }))).toBe(400);

  const largeBody = JSON.stringify({ action: "created", text: "ż".repeat(6_000_000) });
  const unknownEventRequest = buildSignedRequest(secret, largeBody, { "x-github-event": "sponsorship" });
  const messages = await Promise.all(
    [1, 2].map(async () => (await (await fetch(url, unknownEventRequest)).json()).message),
  );
  const outcome = "Ignored: Tribunal does not handle sponsorship.created";
  expect(messages.sort()).toEqual(["Already received", outcome]);

  await server.stop();
  const database = await openDatabaseFromEnv(env);
  const storedRows = await database.db.select().from(delivery);
  await database.close();
  expect(storedRows.map(({ payload, outcome }) => ({ payload, outcome }))).toEqual([
    { payload: { action: "created" }, outcome },
  ]);
});
