import { expect, onTestFinished, test, vi } from "vitest";
import {
  buildConnectionOptions,
  NonPublicAddressError,
} from "#/lib/adapters/outgoing-webhooks/connection.ts";
import { postWebhook } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { normalizeProxyVariables } from "#/lib/server/config/proxy.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import { SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { startProduction } from "#/test/support/production.ts";
import { startProxy } from "#/test/support/proxy.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  getBotOutput,
  isRepositorySwept,
} from "#/test/support/test-environment.ts";

const PROXY_URL = "http://127.0.0.1:3128";
const METADATA_HOSTS =
  "169.254.169.254,169.254.170.2,169.254.170.23,metadata.google.internal.,.metadata.google.internal.";

test.for([
  [{ NO_PROXY: "a.test" }, {}],
  [{ HTTPS_PROXY: " 127.0.0.1:3128 " }, { https_proxy: PROXY_URL, no_proxy: METADATA_HOSTS }],
  [
    { HTTP_PROXY: "http://127.0.0.1:1", http_proxy: PROXY_URL },
    { http_proxy: PROXY_URL, no_proxy: METADATA_HOSTS },
  ],
  [
    { HTTPS_PROXY: PROXY_URL, NO_PROXY: "a.test, *.b.test 10.0.0.1,.a.test" },
    { https_proxy: PROXY_URL, no_proxy: `a.test,.a.test,b.test,.b.test,10.0.0.1,${METADATA_HOSTS}` },
  ],
  [
    { HTTPS_PROXY: PROXY_URL, NO_PROXY: "a.test,*" },
    { https_proxy: "", no_proxy: "*" },
  ],
])("%j is normalized to %j, in lowercase and uppercase", ([env, expected]) => {
  const uppercaseEntries = Object.entries(expected).map(([name, value]) => [name.toUpperCase(), value]);
  expect(normalizeProxyVariables(env, [])).toEqual({ ...expected, ...Object.fromEntries(uppercaseEntries) });
});

test("an invalid proxy URL throws an error that omits its value", () => {
  expect(() => normalizeProxyVariables({ HTTPS_PROXY: "http://user:secret@" }, [])).toThrow(
    /^HTTPS_PROXY must be a URL, such as \S+$/,
  );
});

test("behind a proxy, a guarded hostname is pinned to its validated IP address, and a private address is rejected", async () => {
  const buildOptions = (address) =>
    buildConnectionOptions({
      url: new URL("https://chat.test/hook"),
      requiresPublicAddress: true,
      proxyUrl: PROXY_URL,
      lookup: (_hostname, _options, callback) => callback(null, address, 4),
    });
  expect(await buildOptions("93.184.215.14")).toMatchObject({
    hostname: "93.184.215.14",
    servername: "chat.test",
  });
  await expect(buildOptions("127.0.0.1")).rejects.toThrow(NonPublicAddressError);
});

test("a notification uses the proxy unless NO_PROXY contains its host, and the address guard applies first", async () => {
  const [proxy, receiver] = await Promise.all([startProxy(), startReceiver()]);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("http_proxy", proxy.url);
  const sendAndCountRequests = async (allowedHosts) => {
    const message = { id: "1", event: "merged", body: "{}" };
    await postWebhook(
      { url: receiver.url, secret: null, allowedHosts },
      message,
      new AbortController().signal,
    );
    return {
      proxiedCount: proxy.listRequests(receiver.url).length,
      receivedCount: receiver.receivedRequests.length,
    };
  };

  expect(await sendAndCountRequests([])).toEqual({ proxiedCount: 0, receivedCount: 0 });
  expect(await sendAndCountRequests("any")).toEqual({ proxiedCount: 1, receivedCount: 1 });
  vi.stubEnv("no_proxy", "127.0.0.1");
  expect(await sendAndCountRequests("any")).toEqual({ proxiedCount: 1, receivedCount: 2 });
});

test("the server sends every request of a review through the proxy", async () => {
  const [proxy, environment] = await Promise.all([
    startProxy(),
    createTestEnvironment({ defects: [SQL_INJECTION_DEFECT] }),
  ]);
  const { github, model } = environment;
  const repo = await github.createRepository("acme/shop", {
    files: { "README.md": "A shop.\n" },
    collaborators: COLLABORATOR_ROLES,
  });
  const server = await startProduction({ ...environment.env, HTTP_PROXY: proxy.url });
  onTestFinished(async () => {
    await server.kill();
    await environment.close();
  });
  github.webhooks.target = `${server.url}/api/github/webhook`;

  await expect.poll(() => isRepositorySwept(github, repo)).toBe(true);
  const pull = await repo.openPull({ author: "author", files: SIGN_IN_FILES });
  await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("failure");
  await server.stop();

  expect(proxy.listClients(github.url)).toEqual(["git", "tribunal"]);
  expect(proxy.listRequests(github.url)).toHaveLength(github.requests.length);
  expect(proxy.listRequests(model.url)).toHaveLength(model.calls.length);
  expect([...github.violations, ...model.violations]).toEqual([]);
});
