import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "./index.ts";

const CALLBACK_URL = "http://127.0.0.1/callback";

test("the web flow validates the callback URL, the code verifier and the client, and a token pair is single-use", async () => {
  const github = await startGitHub();
  onTestFinished(github.close);
  const { clientId: client_id, clientSecret: client_secret, callbackUrls } = github.app;
  callbackUrls.push(CALLBACK_URL);
  const postForm = (path: string, fields: Record<string, string>) =>
    fetch(`${github.url}/login/oauth/${path}`, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers: { accept: "application/json" },
      redirect: "manual",
    });
  const code_challenge = createHash("sha256").update("proof").digest("base64url");
  const requestAuthorization = (redirect_uri: string) => {
    const query = new URLSearchParams({
      client_id,
      redirect_uri,
      code_challenge,
      code_challenge_method: "S256",
    });
    return postForm(`authorize?${query}`, { login: "colleague" });
  };
  const requestCode = async () =>
    new URL((await requestAuthorization(CALLBACK_URL)).headers.get("location")).searchParams.get("code");
  async function exchangeToken(fields: Record<string, string>) {
    const response = await postForm("access_token", {
      client_id,
      client_secret,
      code_verifier: "proof",
      ...fields,
    });
    expect(response.status).toBe(200);
    return response.json();
  }
  const fetchUserStatus = async ({ access_token }) =>
    (await fetch(`${github.url}/api/v3/user`, { headers: { authorization: `Bearer ${access_token}` } }))
      .status;

  expect((await requestAuthorization(`${CALLBACK_URL}/other`)).status).toBe(400);
  for (const invalidFields of [
    { code_verifier: "guess" },
    { client_secret: "guess" },
    { redirect_uri: `${CALLBACK_URL}2` },
  ]) {
    expect(await exchangeToken({ code: await requestCode(), ...invalidFields })).toHaveProperty("error");
  }
  const code = await requestCode();
  const firstTokens = await exchangeToken({ code });
  expect(await exchangeToken({ code })).toEqual({ error: "bad_verification_code" });

  const refreshFields = { grant_type: "refresh_token", refresh_token: firstTokens.refresh_token };
  const refreshedTokens = await exchangeToken(refreshFields);
  expect(await exchangeToken(refreshFields)).toEqual({ error: "bad_refresh_token" });
  expect([await fetchUserStatus(firstTokens), await fetchUserStatus(refreshedTokens)]).toEqual([401, 200]);
  github.advanceClock(8 * 3_600_000);
  expect(await fetchUserStatus(refreshedTokens)).toBe(401);
  expect(github.violations).toEqual([]);
});
