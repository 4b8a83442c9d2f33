import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { appUser, personalToken, session } from "#/db/schema/index.ts";
import { hashSecret } from "#/lib/server/auth/secret.ts";
import { issueSetupLink } from "#/lib/server/auth/setup-link.ts";
import {
  ANONYMOUS_REQUESTS_PER_MINUTE,
  getClientAddress,
  limitAnonymousRequests,
} from "#/lib/server/http/anonymous-rate-limit.ts";
import { openTestDatabase } from "#/test/support/database.ts";

test("an anonymous client is rejected over the limit, without blocking authenticated clients at the same address", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  const expiresAt = new Date(Date.now() + 3600_000);
  await db.insert(appUser).values({ id: 1, login: "author", signedInAt: new Date() });
  await db.insert(session).values({ digest: hashSecret("good"), personId: 1, expiresAt });
  await db
    .insert(personalToken)
    .values({ digest: hashSecret("token"), personId: 1, name: "CI", hint: "", ceiling: "read" });
  const setupKey = new URL(await issueSetupLink(db, "http://tribunal.test")).searchParams.get("key");

  const nowSpy = vi.spyOn(Date, "now").mockReturnValue(Date.now());
  onTestFinished(() => nowSpy.mockRestore());
  const rateLimitedHandler = limitAnonymousRequests({ db, getPublicUrl: () => null }, (_, response) =>
    response.end(),
  );
  const server = createServer(rateLimitedHandler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const sendGetRequest = (headers = {}, path = "/") =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, { headers });
  const fetchStatuses = (headerSets) =>
    Promise.all(headerSets.map(async (headers) => (await sendGetRequest(headers)).status));
  const validHeaderSets = [
    { cookie: "tribunal.session=good" },
    { authorization: "Bearer token" },
    { cookie: `tribunal.setup=${setupKey}` },
  ];

  await fetchStatuses(validHeaderSets);
  const stubRequest = { url: "/", headers: {}, socket: { remoteAddress: "127.0.0.1" } };
  for (let requestCount = 1; requestCount < ANONYMOUS_REQUESTS_PER_MINUTE; requestCount++)
    await rateLimitedHandler(stubRequest, { end() {} });
  expect((await sendGetRequest()).status).toBe(200);
  const rejectedResponse = await sendGetRequest();
  expect([rejectedResponse.status, rejectedResponse.headers.get("retry-after")]).toEqual([429, "60"]);
  expect(await rejectedResponse.json()).toEqual({
    code: "TOO_MANY_REQUESTS",
    status: 429,
    message: expect.stringContaining("Wait 60 s"),
    data: { retryAfter: 60 },
  });

  const invalidHeaderSets = [
    { cookie: "tribunal.session=x" },
    { authorization: "Bearer x" },
    { cookie: "tribunal.setup=x" },
  ];
  expect(await fetchStatuses(invalidHeaderSets)).toEqual([429, 429, 429]);
  expect(await fetchStatuses([...validHeaderSets, { "x-forwarded-for": "10.0.0.2" }])).toEqual([
    200, 200, 200, 200,
  ]);
  expect((await sendGetRequest({}, "/api/health")).status).toBe(200);
});

test.each([
  ["two clients behind a proxy", ["10.0.0.1", "8.0.0.1"], ["10.0.0.1", "8.0.0.2"], false],
  [
    "a client that sets the header through a proxy",
    ["10.0.0.1", "8.0.0.2, 8.0.0.1"],
    ["10.0.0.1", "8.0.0.1"],
    true,
  ],
  ["a client that sets the header with no proxy", ["8.0.0.1", "8.0.0.2"], ["::ffff:8.0.0.1"], true],
  ["one IPv6 subscriber", ["2a00:1:2:3::1"], ["2a00:1:2:3::2"], true],
  ["two IPv6 subscribers", ["2a00:1:2:3::1"], ["2a00:1:2:4::1"], false],
])(
  "getClientAddress returns the expected rate limit key for %s",
  (_, firstRequest, secondRequest, isSameClient) => {
    const [firstAddress, secondAddress] = [firstRequest, secondRequest].map(([remoteAddress, forwardedFor]) =>
      getClientAddress({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwardedFor } }),
    );
    expect(firstAddress === secondAddress).toBe(isSameClient);
  },
);
