import { test as base, type ConsoleMessage, expect, type Page, type WebError } from "@playwright/test";
import type { RepositoryHandle } from "#/test/fakes/github/index.ts";
import { SIGN_IN_DEFECTS } from "#/test/scenarios/sign-in-change.ts";
import { createScriptedPanel } from "#/test/support/scripted-panel.ts";
import { isRepositorySwept } from "#/test/support/test-environment.ts";
import { getLaunchOptions } from "./chromium.ts";
import { startInstance, type TestInstance } from "./instance.ts";
import { createReusableContext, type ReusableContext } from "./reusable-context.ts";

export { expect } from "@playwright/test";
export { getBotOutput } from "#/test/support/test-environment.ts";
export { checkPage, saveScreenshots } from "./check-page.ts";

type TestFixtures = {
  /** The instance that a worker's tests share. Its policy requires approval only for COMMENT reviews. */
  instance: TestInstance;
  /** A new repository that is known to `instance`, with the default collaborators. */
  repo: RepositoryHandle;
  /** A page with its own cookies, for a second user. */
  secondPage: Page;
  /** Console errors (including CSP violations) and uncaught exceptions. Any remaining entry fails the test. */
  browserErrors: string[];
};

type WorkerFixtures = {
  sharedInstance: TestInstance;
  firstUserContext: ReusableContext;
  secondUserContext: ReusableContext;
};

/** The browser logs every 4xx response of the API, which pages are expected to handle. */
const CLIENT_ERROR_PATTERN = /^Failed to load resource: the server responded with a status of 4\d\d/;

/** Accounts rotate per test, because a worker would exceed one account's limit of 75 writes per minute. */
const ROTATING_ACCOUNTS = ["acme", "apex", "atlas", "beacon", "comet", "delta", "ember", "zenith"];

/** Accounts that are each reserved for one test, because that test changes the account's policy. */
export const RESERVED_ACCOUNTS = { spendingLimit: "budget", lockedKeys: "locks" };

/** On the shared instance, only the output of this model has a price: $1 for 10,000 tokens. */
export const OUTPUT_PRICED_MODEL = "claude-sonnet-5-5";

let repositoryCount = 0;

export const test = base.extend<TestFixtures, WorkerFixtures>({
  launchOptions: [getLaunchOptions(), { scope: "worker" }],

  firstUserContext: [
    async ({ playwright }, use) => {
      // Only a persistent context has a code cache. The empty path selects a temporary profile.
      await using context = await playwright.chromium.launchPersistentContext("");
      await use(await createReusableContext(context));
    },
    { scope: "worker" },
  ],

  browser: [({ firstUserContext }, use) => use(firstUserContext.context.browser()), { scope: "worker" }],

  secondUserContext: [
    async ({ browser }, use) => use(await createReusableContext(await browser.newContext())),
    { scope: "worker" },
  ],

  context: async ({ firstUserContext }, use) => {
    await use(firstUserContext.context);
    await firstUserContext.reset();
  },

  secondPage: async ({ secondUserContext }, use) => {
    await use(await secondUserContext.context.newPage());
    await secondUserContext.reset();
  },

  sharedInstance: [
    async ({ browserName: _ }, use) => {
      const instance = await startInstance({
        policy: {
          hold: ["COMMENT"],
          model_prices: { [OUTPUT_PRICED_MODEL]: { input: 0, output: 100, cache_read: 0 } },
        },
        env: {
          TRIBUNAL_ALLOWED_ACCOUNTS: [...ROTATING_ACCOUNTS, ...Object.values(RESERVED_ACCOUNTS)].join(),
        },
      });
      await use(instance);
      await instance.close();
    },
    { scope: "worker" },
  ],

  instance: async ({ sharedInstance }, use) => {
    const { script: _, ...defaultPanel } = createScriptedPanel({ defects: SIGN_IN_DEFECTS });
    Object.assign(sharedInstance.panel, defaultPanel);
    await use(sharedInstance);
  },

  repo: async ({ instance }, use) => {
    const account = ROTATING_ACCOUNTS[repositoryCount % ROTATING_ACCOUNTS.length];
    const repo = await instance.createRepository(`${account}/shop-${++repositoryCount}`);
    await expect.poll(() => isRepositorySwept(instance.github, repo), { intervals: [20] }).toBe(true);
    await use(repo);
  },

  browserErrors: [
    async ({ context }, use) => {
      const browserErrors: string[] = [];
      const onWebError = (webError: WebError) => browserErrors.push(String(webError.error()));
      const onConsoleMessage = (message: ConsoleMessage) => {
        if (message.type() === "error" && !CLIENT_ERROR_PATTERN.test(message.text()))
          browserErrors.push(message.text());
      };
      context.on("weberror", onWebError).on("console", onConsoleMessage);
      await use(browserErrors);
      context.off("weberror", onWebError).off("console", onConsoleMessage);
      expect(browserErrors).toEqual([]);
    },
    { auto: true },
  ],
});
