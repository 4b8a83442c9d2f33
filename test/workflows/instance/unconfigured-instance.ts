import { expect, onTestFinished } from "vitest";
import { issueSetupLink } from "#/lib/server/auth/setup-link.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import { createApiWithHeaders, createUserApi } from "#/test/support/api.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  NO_CREDENTIALS_ENV,
  type TestEnvironmentOptions,
} from "#/test/support/test-environment.ts";

/** Starts an unconfigured in-process Tribunal, and a fake GitHub with acme/shop but no App. */
export async function startUnconfiguredInstance({ env, ...options }: TestEnvironmentOptions = {}) {
  const testEnvironment = await createTestEnvironment({
    github: { hasApp: false },
    ...options,
    env: { ...NO_CREDENTIALS_ENV, ...env },
  });
  const { github, model } = testEnvironment;
  const files = { "README.md": "# Shop\n" };
  const repo = await github.createRepository("acme/shop", { files, collaborators: COLLABORATOR_ROLES });
  const startRuntime = () =>
    createRuntime({ ...readEnvironment(testEnvironment.env) }, "http://localhost:3000");
  const instanceFixture = {
    ...testEnvironment,
    repo,
    runtime: await startRuntime(),

    async restart() {
      await instanceFixture.runtime.close();
      instanceFixture.runtime = await startRuntime();
    },

    /** Creates a setup link, and returns the cookie that opening it sets. */
    async createSetupCookie() {
      const link = new URL(await issueSetupLink(instanceFixture.runtime.db, "http://localhost:3000"));
      return `tribunal.setup=${link.searchParams.get("key")}`;
    },

    /** Returns an API client with `cookie`, and with a session if `login` is given. */
    async createBrowserClient(cookie: string, login?: string) {
      const sessionCookie = login ? (await createUserApi(instanceFixture, login)).headers.cookie : "";
      return createApiWithHeaders(instanceFixture, { cookie: `${cookie}; ${sessionCookie}` }).client.instance;
    },
  };
  github.webhooks.target = (request) => instanceFixture.runtime.receiveWebhook(request);
  onTestFinished(async () => {
    github.webhooks.target = null;
    await instanceFixture.runtime.close();
    await testEnvironment.close();
    expect([...github.violations, ...model.violations]).toEqual([]);
  });
  return instanceFixture;
}

/** Submits the form `fields` to the fake GitHub at `url`, and returns the query parameters of the redirect. */
export async function submitForm(url: string, fields: Record<string, string>) {
  const response = await fetch(url, {
    method: "POST",
    body: new URLSearchParams(fields),
    redirect: "manual",
  });
  return Object.fromEntries(new URL(response.headers.get("location")).searchParams) as Record<string, string>;
}

export async function confirmApp({ action, manifest }: { action: string; manifest: string }) {
  const { code, state } = await submitForm(action, { manifest, confirm: "" });
  return { code, state };
}
