import { chromium, type Page } from "@playwright/test";
import { ensureChromium, getLaunchOptions } from "#/e2e/support/chromium.ts";
import { startInstance, type TestInstance } from "#/e2e/support/instance.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { computePercentile } from "./harness/percentile.ts";
import { pollUntil } from "./harness/poll-until.ts";

const REVIEW_COUNT = 3;
const STAGE_COUNT = 7;

export async function measureLiveStage(): Promise<BenchmarkRow[]> {
  ensureChromium();
  const instance = await startInstance({ defects: [SQL_INJECTION_DEFECT] });
  const browser = await chromium.launch(getLaunchOptions());
  try {
    const repo = await instance.createRepository("acme/shop");
    const page = await browser.newPage();
    await instance.signIn(page, "maintainer");
    const durationsInSeconds: number[] = [];
    for (let index = 0; index < REVIEW_COUNT; index++)
      durationsInSeconds.push(...(await measureStageUpdates(instance, page, repo)));
    return [
      buildBenchmarkRow(
        "a stage's result on an open page, median",
        computePercentile(durationsInSeconds, 0.5),
        "s",
      ),
      buildBenchmarkRow(
        `a stage's result on an open page, slowest of ${durationsInSeconds.length}`,
        Math.max(...durationsInSeconds),
        "s",
        {
          atMost: 1,
        },
      ),
    ];
  } finally {
    await browser.close();
    await instance.close();
  }
}

/** Releases the model's responses one role at a time, and measures the time until `page` shows each stage as done. */
async function measureStageUpdates(instance: TestInstance, page: Page, repo): Promise<number[]> {
  const pendingCalls: { role: string; sendResponse(): void }[] = [];
  instance.panel.interceptRequest = async ({ role }, { beginResponse }) => {
    await beginResponse();
    return new Promise((resolve) => pendingCalls.push({ role, sendResponse: () => resolve(undefined) }));
  };
  await page.goto(await instance.getPullPageUrl(page, repo, await repo.openPull({ files: SIGN_IN_FILES })));

  const durationsInSeconds: number[] = [];
  while (durationsInSeconds.length < STAGE_COUNT) {
    await waitUntil(async () => pendingCalls.length > 0);
    const { role, sendResponse } = pendingCalls.shift() as (typeof pendingCalls)[number];
    const stageLocator = page.getByRole("listitem", { name: formatRoleName(role), exact: true });
    await waitUntil(() => stageLocator.getByRole("img", { name: "Running" }).isVisible());
    const startedAt = performance.now();
    sendResponse();
    await waitUntil(() => stageLocator.getByRole("img", { name: "Done" }).isVisible());
    durationsInSeconds.push((performance.now() - startedAt) / 1000);
  }
  return durationsInSeconds;
}

/** Polls `predicate` every 10 ms. Playwright's polling backs off to 500 ms, which would dominate the measurement. */
function waitUntil(predicate: () => Promise<boolean>) {
  return pollUntil(predicate, 10, () => "The page did not show the stage");
}
