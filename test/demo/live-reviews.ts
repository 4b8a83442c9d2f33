import type { FakeGitHub, PullHandle } from "#/test/fakes/github/index.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import { openSample, reportCiSuccess } from "./driver.ts";
import { INVOICE_EXPORT_SAMPLE } from "./samples/billing.ts";
import type { DemoData } from "./seed-data.ts";

/** While a page is open, Tribunal requests the visitor's permissions from GitHub about once a minute. */
const IDLE_TIMEOUT_MS = 5 * 60_000;

/** Opens a pull request when a visitor signs in or returns, and simulates CI for the resulting commits. */
export function startLiveReviewsOnSignIn(
  github: FakeGitHub,
  { billing: billingRepository, openPulls }: DemoData,
) {
  let liveReview: { pull: PullHandle; openedAt: number } | undefined;
  let lastRequestAt = 0;
  let openedPullCount = 0;
  let reviewQueue = Promise.resolve();

  async function startLiveReview() {
    if (
      liveReview &&
      Date.now() - liveReview.openedAt < 60_000 &&
      getBotOutput(liveReview.pull).check?.status !== "completed"
    )
      return;
    if (liveReview?.pull.state === "open") await liveReview.pull.close();
    const pull = await openSample(billingRepository, {
      ...INVOICE_EXPORT_SAMPLE,
      branch: `${INVOICE_EXPORT_SAMPLE.branch}-${++openedPullCount}`,
    });
    liveReview = { pull, openedAt: Date.now() };
  }

  github.onRequest(({ path, receivedAtMs: requestedAt }) => {
    const isSignIn = path === "/login/oauth/authorize";
    if (!isSignIn && path !== "/api/v3/user/installations") return;
    if (isSignIn || requestedAt - lastRequestAt > IDLE_TIMEOUT_MS)
      reviewQueue = reviewQueue.then(startLiveReview);
    lastRequestAt = requestedAt;
  });

  setInterval(() => {
    for (const pull of [...openPulls, ...(liveReview ? [liveReview.pull] : [])])
      if (!pull.checkRuns.some(({ name }) => name === "build")) void reportCiSuccess(pull);
  }, 3000);
}
