import pLimit from "p-limit";
import type { RepositoryHandle } from "#/test/fakes/github/index.ts";
import { COLLABORATOR_ROLES, getBotOutput, type TestEnvironment } from "#/test/support/test-environment.ts";
import { startChatServer } from "./chat.ts";
import { createDemoDriver, type DemoDriver, openSample, reportCiSuccess, type SamplePull } from "./driver.ts";
import { BILLING_FILES, REFUNDS_SAMPLE, REMINDERS_SAMPLE } from "./samples/billing.ts";
import { REMINDERS_COMMENTS, STOCK_BADGE_COMMENTS } from "./samples/comments.ts";
import type { DemoSample } from "./samples/sample.ts";
import {
  BOT_FILTER_SAMPLE,
  COUPONS_SAMPLE,
  PASSWORD_RESET_SAMPLE,
  SHOP_FILES,
  STOCK_BADGE_SAMPLE,
} from "./samples/shop.ts";
import * as smallSamples from "./samples/small.ts";
import { shiftPullHistory, shiftSettingsHistory } from "./shift-timestamps.ts";

export type DemoData = Awaited<ReturnType<typeof seedDemoData>>;
type DemoRepositories = Record<"shop" | "billing" | "mobile" | "website", RepositoryHandle>;
type FinalStep = (samplePull: SamplePull) => Promise<unknown>;

/** Concurrency hides git latency. One step of every running scenario must fit within the write rate limit. */
const SCENARIO_CONCURRENCY = 7;

/** Generates the demo's history through webhooks, the panel and the API. */
export async function seedDemoData(environment: TestEnvironment, url: string, historySeconds: number) {
  const createRepository = (name: string, files: Record<string, string>, shouldInstall = true) =>
    environment.github.createRepository(`acme/${name}`, {
      files,
      shouldInstall,
      collaborators: COLLABORATOR_ROLES,
    });
  const repositories = {
    shop: await createRepository("shop", SHOP_FILES),
    billing: await createRepository("billing", { ...BILLING_FILES, ".tribunal.yml": "inline_p2: true\n" }),
    website: await createRepository("website", {
      "README.md": "# Website\n",
      ".tribunal.yml": "skip_reviewer: [spec]\n",
    }),
    mobile: await createRepository("mobile-api", { "README.md": "# Mobile API\n" }, false),
  };
  for (const sample of [
    smallSamples.HEALTH_SAMPLE,
    smallSamples.APP_VERSION_SAMPLE,
    smallSamples.PUSH_TOKENS_SAMPLE,
  ])
    await (await openSample(repositories.mobile, sample)).merge("maintainer", "squash");
  repositories.mobile.installApp();

  const driver = await createDemoDriver(environment, url);
  await driver.waitUntilIdle();
  await configureInstance(driver, repositories);
  await shiftSettingsHistory(driver.runtime.db);
  const closedPullIds = await seedClosedPulls(driver, repositories, historySeconds);
  const openPulls = await seedOpenPulls(driver, repositories);
  // Set last, because concurrent reviews reserve more than they spend.
  await driver.dashboardClient.instance.setLimits({ max_usd_per_month: 25 });
  await shiftPullHistory(driver.runtime.db, { closedPullIds, openPullIds: openPulls.map(({ id }) => id) });
  return {
    runtime: driver.runtime,
    billing: repositories.billing,
    openPulls: openPulls.map(({ pull }) => pull),
  };
}

async function configureInstance(
  { dashboardClient }: DemoDriver,
  { shop, billing, website }: DemoRepositories,
) {
  const accountId = shop.ownerId;
  const chatUrl = await startChatServer();
  await dashboardClient.instance.setAllowedHosts({ hosts: [chatUrl.host] });
  await dashboardClient.channels.account.store({ accountId, name: "reviews", url: chatUrl.href });
  await dashboardClient.policy.account.save({
    accountId,
    baseVersion: null,
    values: {
      ci_wait_seconds: 0,
      severity_rules: [{ path: ["scripts/**"], cap: "P2" }],
      rules: [
        { id: "bind-sql-parameters", instructions: "Pass values to SQL as parameters.", severity: "P0" },
        { id: "handle-errors", instructions: "Handle the failure of every lookup and remote call." },
      ],
      notify: [{ name: "reviews", kind: "slack", events: ["merged", "needs_a_person"] }],
    },
  });
  await dashboardClient.repositories.connect({
    repositoryId: shop.id,
    mode: "decide",
    respond: true,
    merge: true,
  });
  await dashboardClient.repositories.connect({
    repositoryId: billing.id,
    mode: "decide",
    respond: true,
    merge: false,
  });
  await dashboardClient.repositories.connect({
    repositoryId: website.id,
    mode: "advise",
    respond: false,
    merge: false,
  });
  await dashboardClient.repositories.get({ repositoryId: website.id });
  await dashboardClient.lessons.add({
    repositoryId: shop.id,
    text: "Amounts are whole cents. Round a discount down, and never pass a fraction to the payment provider.",
    paths: ["src/checkout/**"],
  });
  await dashboardClient.lessons.add({
    repositoryId: billing.id,
    text: "An invoice never changes once it is sent. A correction is a credit note.",
    paths: [],
  });
}

const mergePull: FinalStep = ({ squashMerge }) => squashMerge();
const pushFixesAndMerge: FinalStep = ({ pushFixes, squashMerge }) => pushFixes().then(squashMerge);

/**
 * Creates the closed pull requests, and returns their ids, oldest first. Small samples are skipped once uptime exceeds
 * `historySeconds`.
 */
async function seedClosedPulls(
  driver: DemoDriver,
  { shop, billing }: DemoRepositories,
  historySeconds: number,
) {
  const scenarios: [RepositoryHandle, DemoSample, FinalStep][] = [
    [shop, smallSamples.PAGING_SAMPLE, pushFixesAndMerge],
    [billing, smallSamples.VAT_SAMPLE, pushFixesAndMerge],
    [shop, smallSamples.FREE_SHIPPING_SAMPLE, mergePull],
    [shop, smallSamples.SEARCH_CACHE_SAMPLE, mergePull],
    [
      billing,
      smallSamples.INVOICE_NUMBERS_SAMPLE,
      ({ submitAction, squashMerge }) =>
        submitAction({
          kind: "dismiss",
          finding: 1,
          reason: "One worker makes all invoices, so numbers cannot collide.",
        }).then(squashMerge),
    ],
    [shop, smallSamples.WISHLIST_SAMPLE, pushFixesAndMerge],
    [shop, smallSamples.CURRENCY_SAMPLE, ({ pull }) => driver.runAndWaitUntilIdle(pull.close())],
    [
      shop,
      smallSamples.TRACKING_SAMPLE,
      ({ postComment, squashMerge }) =>
        postComment(
          "colleague",
          "@tribunal dismiss F-1 The carrier client throws on any status above 399.",
        ).then(squashMerge),
    ],
    [
      billing,
      smallSamples.CREDIT_NOTES_SAMPLE,
      ({ submitAction, squashMerge }) => submitAction({ kind: "confirm" }).then(squashMerge),
    ],
    [shop, smallSamples.GIFT_NOTE_SAMPLE, mergePull],
    [
      shop,
      smallSamples.RATINGS_SAMPLE,
      ({ submitAction, squashMerge }) =>
        submitAction({
          kind: "override",
          decision: "APPROVE",
          reason: "The card hides the rating until there is one.",
        }).then(squashMerge),
    ],
    [
      shop,
      PASSWORD_RESET_SAMPLE,
      async ({ pull, pushFixes, squashMerge }) => {
        await pushFixes();
        const thread = getBotOutput(pull).getThreadByTitle("Nothing tests the reset");
        await driver.runAndWaitUntilIdle(
          pull.replyToThread(
            "author",
            thread,
            "I will add them with the reset page, in the next pull request.",
          ),
        );
        await squashMerge();
      },
    ],
    [
      shop,
      STOCK_BADGE_SAMPLE,
      async ({ pull, requestChanges }) => {
        await requestChanges(STOCK_BADGE_COMMENTS);
        await reportCiSuccess(pull);
        await driver.runAndWaitUntilIdle(pull.submitReview("colleague", { event: "APPROVE", body: "" }));
      },
    ],
  ];
  const pullIdLists = await pLimit(SCENARIO_CONCURRENCY).map(
    scenarios,
    async ([repo, sample, runFinalStep]) => {
      if (process.uptime() > historySeconds && Object.values(smallSamples).includes(sample)) return [];
      const samplePull = await driver.openPull(repo, sample);
      addReactions(samplePull, sample);
      await runFinalStep(samplePull);
      return [samplePull.id];
    },
  );
  return pullIdLists.flat();
}

/**
 * Adds the reactions for `sample` to the first thread of `pull`. Tribunal records them on the next sync of the pull
 * request.
 */
function addReactions({ pull }: SamplePull, sample: DemoSample) {
  const [thread] = pull.threads;
  if (!thread) return;
  const isDisputed = [
    smallSamples.INVOICE_NUMBERS_SAMPLE,
    smallSamples.TRACKING_SAMPLE,
    smallSamples.RATINGS_SAMPLE,
  ].includes(sample);
  pull.addReaction("author", thread, isDisputed ? "THUMBS_DOWN" : "THUMBS_UP");
  if (sample === PASSWORD_RESET_SAMPLE) pull.addReaction("colleague", thread, "THUMBS_UP");
}

async function seedOpenPulls(
  { dashboardClient, openPull }: DemoDriver,
  { shop, billing, mobile }: DemoRepositories,
) {
  const repositoryId = billing.id;
  await dashboardClient.repositories.trial.start({ repositoryId: mobile.id });
  const { version, values: policyValues } = await dashboardClient.policy.repository.get({ repositoryId });
  await dashboardClient.policy.repository.save({
    repositoryId,
    baseVersion: version.id,
    values: { ...policyValues, hold: ["REQUEST_CHANGES", "fixes"] },
  });

  const samplePulls = await Promise.all([
    openPull(billing, REMINDERS_SAMPLE),
    openPull(shop, BOT_FILTER_SAMPLE),
    openPull(billing, REFUNDS_SAMPLE),
    openPull(shop, COUPONS_SAMPLE),
  ]);
  await samplePulls[0].requestChanges(REMINDERS_COMMENTS);
  return samplePulls;
}
