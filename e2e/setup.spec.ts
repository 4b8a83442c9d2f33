import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { loadPlainHunks } from "#/test/bench/harness/plain-diff.ts";
import { seedDefects } from "#/test/bench/harness/seeded-defects.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";
import { startProduction } from "#/test/support/production.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  NO_CREDENTIALS_ENV,
} from "#/test/support/test-environment.ts";
import { waitForHydration } from "./support/hydration.ts";
import { test as base, checkPage, expect, getBotOutput, saveScreenshots } from "./support/test.ts";

const GATEWAY_TOKEN = "gateway-token-value";

/** Starts the production build on an empty data directory, and a fake GitHub with repositories but no App. */
async function startUnconfiguredInstance() {
  const environment = await createTestEnvironment({
    github: { hasApp: false },
    model: { provider: "openai" },
    env: NO_CREDENTIALS_ENV,
  });
  const server = await startProduction({
    ...environment.env,
    TRIBUNAL_DATA_DIR: mkdtempSync(join(environment.env.TRIBUNAL_DATA_DIR, "empty-")),
    // A new user starts on the embedded database.
    DATABASE_URL: undefined,
    TRIBUNAL_SWEEP_SECONDS: "1",
  });
  return { ...environment, server };
}

const test = base.extend<{ unconfiguredInstance: Awaited<ReturnType<typeof startUnconfiguredInstance>> }>({
  unconfiguredInstance: async ({ page }, use) => {
    const unconfiguredInstance = await startUnconfiguredInstance();
    await use(unconfiguredInstance);
    await page.close();
    await unconfiguredInstance.server.kill();
    await unconfiguredInstance.close();
    expect([...unconfiguredInstance.github.violations, ...unconfiguredInstance.model.violations]).toEqual([]);
  },
});

test("setup of an OpenAI-compatible provider from an empty data directory results in a posted review of a real change, which can be overridden", async ({
  page,
  unconfiguredInstance,
  browserErrors,
}) => {
  test.slow();
  const { server, github, model, panel } = unconfiguredInstance;
  const npmChange = await loadNpmChange("immer");
  panel.defects = seedDefects(await loadPlainHunks(npmChange), 10);
  const repositoryOptions = { files: { "README.md": "# Shop\n" }, collaborators: COLLABORATOR_ROLES };
  const repo = await github.createRepository("acme/shop", {
    fromGit: { dir: npmChange.dir, ref: npmChange.base },
    collaborators: COLLABORATOR_ROLES,
  });
  await github.createRepository("partner/site", repositoryOptions);
  const clickButton = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
  const currentStep = page.locator("[aria-current=step]");
  const [setupLink] = /\S+\/setup\/open\S+/.exec(server.getOutput());

  await page.goto(server.url);
  await expect(page.getByRole("heading", { name: "Open the setup link" })).toBeVisible();
  await saveScreenshots(page, "setup-0-no-link");

  await page.goto(setupLink);
  await expect(page).toHaveURL(`${server.url}/setup`);
  await expect(currentStep).toContainText("Tribunal will poll");
  await clickButton("Use an existing App");
  await saveScreenshots(page, "setup-1-existing");
  await clickButton("Create a new App");
  await page.getByRole("textbox", { name: "Organization" }).fill("acme");
  await page.getByLabel("App name").fill("Tribunal");
  await page.getByLabel("Make the App public").check();
  await checkPage(page, "setup-1-app");
  await clickButton("Create on GitHub");
  github.failNext({ path: /app-manifests/ }, { status: 502 });
  await clickButton("Create GitHub App for acme");
  await expect(currentStep).toContainText("GitHub is not responding");
  await saveScreenshots(page, "setup-1-failed");
  expect(browserErrors.splice(0)).toEqual([expect.stringContaining("503")]);

  await page.reload();
  await expect(currentStep).toContainText("Sign in");
  await saveScreenshots(page, "setup-2-sign-in");
  await clickButton("Continue with GitHub");
  await clickButton("maintainer");

  await page.waitForURL(`${server.url}/setup`);
  await waitForHydration(page);
  await page.getByLabel("Anthropic API key").fill("typed-for-anthropic");
  await saveScreenshots(page, "setup-3-anthropic");
  await page.getByLabel("Provider").selectOption("OpenAI-compatible");
  const apiKeyInput = page.getByLabel("API key", { exact: true });
  await expect(apiKeyInput).toHaveValue("");
  await page.getByLabel("Base URL").fill(model.url);
  await apiKeyInput.fill("mistyped");
  await clickButton("More options");
  await page.getByLabel("Headers").fill(`X-Gateway-Token: ${GATEWAY_TOKEN}`);
  await clickButton("More options");
  await page.getByLabel("Default model").fill("local-coder");
  await clickButton("Test and save");
  await expect(currentStep).toContainText("The price of local-coder is not known");
  for (const label of ["Input", "Output"]) await page.getByLabel(label, { exact: true }).fill("0");
  await clickButton("Test and save");
  await expect(apiKeyInput).toHaveAccessibleDescription(/was refused/);
  await checkPage(page, "setup-3-model");
  await apiKeyInput.fill(model.apiKey);
  await clickButton("Test and save");

  await page.getByLabel("Monthly limit for each account").fill("75");
  await saveScreenshots(page, "setup-4-limit");
  await clickButton("Set the limit");
  await expect(currentStep).toContainText("Install the App");
  await saveScreenshots(page, "setup-5-install");
  await page.getByRole("link", { name: "Install on GitHub" }).click();
  await clickButton("Install on acme");
  await expect(page).toHaveURL(`${server.url}/repositories`);

  const pull = await repo.openPull({
    author: "author",
    fromGit: { dir: npmChange.dir, ref: npmChange.head },
  });
  await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("failure");
  expect(getBotOutput(pull).reviews).toHaveLength(1);
  expect(new Set(model.calls.map(({ request }) => request.model))).toEqual(new Set(["local-coder"]));
  expect(model.requestHeaders.at(-1)["x-gateway-token"]).toBe(GATEWAY_TOKEN);

  await page.goto(`${server.url}/pulls/1`);
  await clickButton("Override");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill("The release is already published.");
  await dialog.getByRole("button", { name: "Override", exact: true }).click();
  await expect.poll(() => getBotOutput(pull).check.conclusion).toBe("success");
  expect(getBotOutput(pull).reviews.at(-1).body).toMatch(/`maintainer`.*The release is already published/);
  await saveScreenshots(page, "setup-overridden");

  await page.goto(setupLink);
  await expect(page.getByText("Tribunal is set up")).toBeVisible();
  await saveScreenshots(page, "setup-6-done");
  await page.goto(`${server.url}/setup/installed?installation_id=1`);
  await expect(page.getByRole("heading", { name: "The installation is not confirmed" })).toBeVisible();

  await page.goto(`${server.url}/settings/instance`);
  await page.getByRole("link", { name: "Install on GitHub" }).click();
  await clickButton("Install on partner");
  await expect(page.getByRole("heading", { name: "partner is waiting to be allowed" })).toBeVisible();
  await saveScreenshots(page, "setup-7-waiting");
  await page.getByRole("link", { name: "Review the accounts" }).click();
  await expect(page.getByLabel("Per month")).toHaveValue("75");
  // The user's own edit of a stored limit is not a concurrent change.
  await page.getByLabel("Per month").fill("80");
  await expect(page.getByText("while you were editing")).toHaveCount(0);
  await page.getByLabel("Per month").fill("75");
  await checkPage(page, "instance");
  await clickButton("Allow partner");
  await clickButton("Limits of partner");
  await page.getByRole("dialog").getByLabel("Per month").fill("12.5");
  await saveScreenshots(page, "instance-limits");
  await clickButton("Save");
  await expect(page.getByRole("listitem").filter({ hasText: "partner" })).toContainText("$12.50 a month");
  await clickButton("Change model");
  await dialog.getByLabel("Base URL").fill(`${model.url}/other`);
  await clickButton("Test and save");
  await expect(apiKeyInput).toHaveAccessibleDescription(/must be entered again/);
  await saveScreenshots(page, "instance-model");
  await dialog.getByLabel("Base URL").fill(model.url);
  await clickButton("Test and save");
  await expect(dialog).toBeHidden();
  await clickButton("Test connection");
  await expect(page.getByText("The connection works with local-coder")).toBeVisible();
  await clickButton("Replace credentials");
  await saveScreenshots(page, "instance-credentials");

  for (const path of ["/setup", "/settings/instance"]) {
    const html = await (await page.request.get(server.url + path)).text();
    for (const secret of [model.apiKey, GATEWAY_TOKEN, github.app.clientSecret, "PRIVATE KEY"])
      expect(html + server.getOutput()).not.toContain(secret);
  }
});
