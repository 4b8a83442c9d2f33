import { expect, onTestFinished, test } from "vitest";
import { startProduction } from "#/test/support/production.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";

/** Simulates the cookie handling of a browser at `origin`. Requests are sent to `serverUrl`, as through a proxy. */
function createBrowser(origin: string, serverUrl: string) {
  const cookieJar = new Map<string, string>();
  const getCookieHeader = () => [...cookieJar].map((cookieEntry) => cookieEntry.join("=")).join("; ");
  async function sendRequest(requestUrl: string, init: RequestInit = {}) {
    const { pathname, search } = new URL(requestUrl, origin);
    const response = await fetch(serverUrl + pathname + search, {
      ...init,
      redirect: "manual",
      headers: { cookie: getCookieHeader() },
    });
    for (const setCookieHeader of response.headers.getSetCookie())
      cookieJar.set(...(/^([^=]+)=([^;]*)/.exec(setCookieHeader).slice(1) as [string, string]));
    return response;
  }
  async function postForm(path: string, fields = {}) {
    const { csrfToken } = await (await sendRequest("/api/auth/csrf")).json();
    return sendRequest(path, { method: "POST", body: new URLSearchParams({ csrfToken, ...fields }) });
  }
  /** Submits `formFields` to GitHub's authorization page, and resolves to the URL that GitHub redirects to. */
  async function authorizeOnGitHub(formFields: Record<string, string>, callbackUrl = "/") {
    const authorizationUrl = (await postForm("/api/auth/signin/github", { callbackUrl })).headers.get(
      "location",
    );
    const authorizationResponse = await fetch(authorizationUrl, {
      method: "POST",
      body: new URLSearchParams(formFields),
      redirect: "manual",
    });
    return authorizationResponse.headers.get("location");
  }
  return { getCookieHeader, sendRequest, postForm, authorizeOnGitHub };
}

async function startServer(env: Record<string, string> = {}) {
  const { github, ...environment } = await createTestEnvironment({ env });
  await github.createRepository("acme/shop", { collaborators: COLLABORATOR_ROLES });
  const server = await startProduction(environment.env);
  onTestFinished(async () => {
    await server.stop();
    await environment.close();
    expect(github.violations).toEqual([]);
  });
  return { github, server };
}

test("users sign in and out under either loopback hostname, and pages have a strict content security policy", async () => {
  const { github, server } = await startServer();
  for (const origin of [server.url, server.url.replace("127.0.0.1", "localhost")]) {
    github.app.callbackUrls.splice(0, 1, `${origin}/api/auth/callback/github`);
    const { sendRequest, postForm, authorizeOnGitHub, getCookieHeader } = createBrowser(origin, origin);
    const cancelResponse = await sendRequest(await authorizeOnGitHub({ cancel: "" }));
    expect(cancelResponse.headers.get("location")).toContain(`${origin}/sign-in?error=`);
    const redirectUrl = await authorizeOnGitHub({ login: "colleague" }, "/history?state=open");
    const otherBrowserResponse = await createBrowser(origin, origin).sendRequest(redirectUrl);
    expect(otherBrowserResponse.headers.get("location")).toContain("/sign-in?error=");
    expect((await sendRequest(redirectUrl)).headers.get("location")).toBe(`${origin}/history?state=open`);
    expect(await (await sendRequest("/api/v1/me")).json()).toMatchObject({
      login: "colleague",
      via: "session",
    });

    const copiedSessionOptions = { headers: { cookie: getCookieHeader() } };
    await sendRequest("/api/auth/signout", {
      method: "POST",
      body: new URLSearchParams({ csrfToken: "guessed" }),
    });
    expect((await fetch(`${origin}/api/v1/me`, copiedSessionOptions)).status).toBe(200);
    expect((await postForm("/api/auth/signout", { padding: "x".repeat(70_000) })).status).toBe(413);
    await postForm("/api/auth/signout");
    expect((await fetch(`${origin}/api/v1/me`, copiedSessionOptions)).status).toBe(401);
  }

  const pageResponse = await fetch(`${server.url}/sign-in`);
  const contentSecurityPolicy = pageResponse.headers.get("content-security-policy");
  expect(contentSecurityPolicy).toContain(`form-action 'self' ${github.url}`);
  for (const directive of [
    "default-src 'self'",
    "img-src 'self' data:",
    "frame-ancestors 'none'",
    "base-uri 'none'",
  ])
    expect(contentSecurityPolicy.split("; ")).toContain(directive);
  const apiResponse = await fetch(`${server.url}/api/v1/me`, {
    headers: { origin: "http://elsewhere.test" },
  });
  expect(apiResponse.headers.get("content-security-policy")).toContain("default-src 'none'");
  expect(apiResponse.headers.get("access-control-allow-origin")).toBeNull();
  for (const { headers } of [pageResponse, apiResponse]) {
    expect(Object.fromEntries(headers)).toMatchObject({
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
    });
  }
  const scriptTags = (await pageResponse.text()).match(/<script[^>]*>/g);
  expect(
    scriptTags.filter((tag) => !tag.includes(`nonce="${/'nonce-([^']+)'/.exec(contentSecurityPolicy)[1]}"`)),
  ).toEqual([]);
});

test("behind an https proxy the session's cookie is secure, and an open stream ends cleanly at shutdown", async () => {
  const origin = "https://tribunal.test";
  const { github, server } = await startServer({ TRIBUNAL_URL: origin });
  github.app.callbackUrls.push(`${origin}/api/auth/callback/github`);
  const { sendRequest, authorizeOnGitHub } = createBrowser(origin, server.url);
  const signInResponse = await sendRequest(
    await authorizeOnGitHub({ login: "colleague" }, "https://elsewhere.test/"),
  );
  expect(signInResponse.headers.get("location")).toBe(`${origin}/`);
  expect(signInResponse.headers.getSetCookie()).toContainEqual(
    expect.stringMatching(/^__Host-tribunal\.session=.*HttpOnly; Secure; SameSite=Lax/),
  );

  expect((await sendRequest("/sign-in")).headers.get("strict-transport-security")).toContain("max-age=");

  const streamResponse = await sendRequest("/api/v1/events");
  expect(streamResponse.headers.get("content-encoding")).toBeNull();
  let [streamText, exitCodePromise] = ["", undefined];
  for await (const chunk of streamResponse.body.pipeThrough(new TextDecoderStream())) {
    streamText += chunk;
    if (streamText.includes('{"kind":"ready"}')) exitCodePromise ??= server.stop();
  }
  expect(await exitCodePromise).toBe(0);
  expect(server.getOutput()).not.toMatch(/gh[ur]_/);
});
