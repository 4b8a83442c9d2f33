import { expect, test } from "vitest";
import * as z from "zod";
import { createRateLimiter, REQUESTS_PER_MINUTE } from "#/lib/server/api/rate-limit.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

test("invalid requests get a uniform error that names the field, and change nothing", async () => {
  const app = await startTestApp();
  const { client, fetch } = await createUserApi(app, "colleague");
  const openApiDocument = await (await (await createUserApi(app, null)).fetch("/openapi.json")).json();
  const errorSchema = z.fromJSONSchema({
    ...openApiDocument.components.schemas.Failure,
    additionalProperties: false,
  });
  async function fetchErrorSummary(path: string, init?: Parameters<typeof fetch>[1]) {
    const response = await fetch(path, init);
    const body = await response.json();
    const { status, data } = body;
    expect(errorSchema.safeParse(body).error).toBeUndefined();
    expect(status).toBe(response.status);
    expect(response.headers.get("cache-control")).toContain("no-store");
    return [status, ...(data?.issues.map(({ field }) => field) ?? [])];
  }
  const createInvalidToken = (json: unknown, headers = {}) => fetchErrorSummary("/tokens", { json, headers });

  expect(await createInvalidToken({ name: " ", ceiling: "all" })).toEqual([400, "name", "ceiling"]);
  expect(await createInvalidToken({ name: "a", expires: 3 })).toEqual([400, "expires"]);
  expect(await createInvalidToken({ name: "a\0" })).toEqual([400, "name"]);
  expect(await createInvalidToken({ name: "a\ud800" })).toEqual([400, "name"]);
  expect(await createInvalidToken(null)).toEqual([400, "input"]);
  expect(await createInvalidToken({ name: "a".repeat(2 ** 20) })).toEqual([413]);
  const deeplyNestedBody = `{"name":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  expect((await fetchErrorSummary("/tokens", { method: "POST", body: deeplyNestedBody }))[0]).toBe(400);
  expect(await fetchErrorSummary("/tokens", { method: "POST", body: "{" })).toEqual([400]);
  const formHeaders = { "content-type": "application/x-www-form-urlencoded" };
  expect(
    await fetchErrorSummary("/tokens", { method: "POST", body: '{"name":"a"}', headers: formHeaders }),
  ).toEqual([400]);
  expect(await fetchErrorSummary(`/tokens/${2 ** 63}`, { method: "DELETE" })).toEqual([400, "tokenId"]);
  expect([400, 404]).toContain((await fetchErrorSummary("/tokens/%ff", { method: "DELETE" }))[0]);
  expect(await fetchErrorSummary("/nowhere")).toEqual([404]);
  expect(await fetchErrorSummary("/pulls?stat=open&state=open&toString=")).toEqual([400, "stat", "toString"]);
  expect(await fetchErrorSummary("/me?login=author")).toEqual([400, "login"]);
  expect(await fetchErrorSummary("/tokens/1", { method: "DELETE", json: { all: true } })).toEqual([
    400,
    "all",
  ]);
  expect(await fetchErrorSummary("/tokens?ceiling=read", { json: { name: "a" } })).toEqual([400, "ceiling"]);
  await expect(client.tokens.create({ name: " " })).rejects.toMatchObject({
    message: "name: must not be empty",
    data: { issues: [{ field: "name" }] },
  });

  expect(await createInvalidToken({ name: "a" }, { origin: "http://elsewhere.test" })).toEqual([403]);
  expect(await createInvalidToken({ name: "a" }, { origin: "null" })).toEqual([403]);
  expect(await createInvalidToken({ name: "a" }, { "sec-fetch-site": "same-site" })).toEqual([403]);
  expect((await client.tokens.list()).items).toEqual([]);
  const headers = { host: "tribunal.test", origin: "http://tribunal.test" };
  expect((await fetch("/tokens", { json: { name: "a" }, headers })).status).toBe(201);

  expect(openApiDocument.components.schemas.Failure.required).toContain("message");
  expect(openApiDocument.paths["/tokens"].post).toMatchObject({
    "x-needs": { of: "session" },
    requestBody: { content: { "application/json": { schema: { required: ["name"] } } } },
  });
  const operations = Object.values(openApiDocument.paths).flatMap(Object.values);
  expect(operations.filter(({ summary }) => !summary)).toEqual([]);
});

test("the rate limit is per user, and resets after a minute", () => {
  const getRetryDelaySeconds = createRateLimiter();
  const retryDelaysSeconds = Array.from({ length: REQUESTS_PER_MINUTE }, () => getRetryDelaySeconds(1, 0));
  expect(new Set(retryDelaysSeconds)).toEqual(new Set([0]));
  expect([
    getRetryDelaySeconds(1, 20_000),
    getRetryDelaySeconds(2, 20_000),
    getRetryDelaySeconds(1, 60_000),
  ]).toEqual([40, 0, 0]);
});
