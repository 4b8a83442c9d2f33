import type { Page } from "@playwright/test";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { isRepositorySwept } from "#/test/support/test-environment.ts";
import { getButton } from "./support/forms.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

async function submitDialog(page: Page, name: string) {
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

/** Adds a repository named after `repo` and `suffix`, which starts a sweep and invalidates all cached permissions. */
async function addRepository(instance, repo, suffix: string) {
  const addedRepo = await instance.createRepository(`${repo.fullName}-${suffix}`);
  await expect.poll(() => isRepositorySwept(instance.github, addedRepo), { intervals: [20] }).toBe(true);
}

test("each page shows the cause and the next step of a stopped, paused or rejected review", async ({
  page,
  instance,
  repo,
}) => {
  const mainRegion = page.getByRole("main");
  const reviewStatus = mainRegion.getByRole("status").first();
  repo.setRole("operator", "admin");
  await instance.signIn(page, "operator");
  const policyUpdate = { baseVersion: null, values: { merge: true, hold: ["REQUEST_CHANGES"] } };
  await expect(
    await page.request.put(`${instance.url}/api/v1/repositories/${repo.id}/policy`, { data: policyUpdate }),
  ).toBeOK();

  instance.panel.interceptRequest = () => ({ error: { status: 401, type: "authentication_error" } });
  const { target: webhookUrl } = instance.github.webhooks;
  instance.github.webhooks.target = null;
  const pull = await repo.openPull({ author: "author", title: "修复登录页面的错误", files: SIGN_IN_FILES });
  instance.github.webhooks.target = webhookUrl;
  await addRepository(instance, repo, "docs");
  const explanationPattern = /key was refused.*Next step: Fix the cause/s;
  await expect(page.getByRole("list", { name: "Needs attention" })).toContainText(explanationPattern);
  await saveScreenshots(page, "status-inbox");

  await page.goto(`${instance.url}/activity`);
  const activityEntry = page.getByRole("listitem").filter({ hasText: "Started iteration 1 · Incomplete" });
  await expect(activityEntry).toContainText("Found by polling");
  await expect(activityEntry).toContainText(explanationPattern);
  await checkPage(page, "status-activity");

  await page.goto(`${instance.url}/repositories/${repo.id}`);
  await expect(mainRegion).toContainText(/A review has stopped.*key was refused/s);
  await checkPage(page, "status-health");
  await mainRegion.getByRole("link", { name: /^#1 / }).first().click();
  await expect(page.getByRole("region", { name: "Cause and next step" })).toContainText(explanationPattern);
  await page.getByRole("tab", { name: "Merge" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Consent" })).toContainText(/It has no .+ label/);
  await checkPage(page, "status-pull");

  // The response starts and never ends, so Stop aborts the call.
  let startedCallCount = 0;
  instance.panel.interceptRequest = async (_, { beginResponse }) => {
    await beginResponse();
    startedCallCount++;
    await new Promise(() => {});
  };
  await getButton(page, "Re-run").click();
  await submitDialog(page, "Re-run");
  // The second call is sent only after the first has received its usage.
  await expect.poll(() => startedCallCount).toBeGreaterThan(1);
  await getButton(page, "Stop").click();
  await expect(page.getByRole("dialog")).toContainText("becomes “action required”");
  await submitDialog(page, "Stop");
  await expect(async () => {
    await page.reload();
    await expect(mainRegion.getByTitle(/^Estimated, because/).first()).toBeVisible({ timeout: 1000 });
  }).toPass();
  await saveScreenshots(page, "status-stopped");

  instance.panel.interceptRequest = () => undefined;
  await getButton(page, "Resume").click();
  await submitDialog(page, "Resume");
  await getButton(page, "Reject").click();
  await submitDialog(page, "Reject");
  await expect(reviewStatus).toContainText("Review rejected");
  expect(getBotOutput(pull).states).toEqual([]);
  for (const search of [`${repo.fullName}#1`, "登录"]) {
    await page.goto(`${instance.url}/pulls?${new URLSearchParams({ search })}`);
    await expect(page.getByRole("list", { name: "Pull requests" }).getByRole("listitem")).toHaveText([
      /Review rejected/,
    ]);
  }
  await saveScreenshots(page, "status-list");

  await page.goto(`${instance.url}/repositories/${repo.id}/policy#model`);
  await page.getByLabel("Model", { exact: true }).fill("claude-sonet-5-6");
  await getButton(page, "Save").click();
  await expect(mainRegion).toContainText("Did you mean claude-sonnet-5-6?");
  await saveScreenshots(page, "status-model");
});

test("a finding link survives sign-in, and an open page reflects another user's changes and revoked access", async ({
  page,
  secondPage,
  instance,
  repo,
}) => {
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES, { title: "Let customers sign in" });
  repo.setRole("contractor", "write");
  await instance.signIn(secondPage, "colleague", `/lessons?repository=${repo.id}&status=accepted`);
  await expect(secondPage.getByText("No lessons yet")).toBeVisible();
  const pullPageUrl = await instance.getPullPageUrl(secondPage, repo, pull);

  await page.goto(`${pullPageUrl}#F-4`);
  await expect(page.locator("input[name=next]")).toHaveValue(/#F-4$/);
  await getButton(page, "Continue with GitHub").click();
  await getButton(page, "contractor").click();
  await expect(page).toHaveURL(`${pullPageUrl}#F-4`);
  await expect(page.locator("#F-4")).toBeInViewport();

  const lesson = { text: "Prices are whole cents." };
  await expect(
    await page.request.post(`${instance.url}/api/v1/repositories/${repo.id}/lessons`, { data: lesson }),
  ).toBeOK();
  await expect(secondPage.getByText(lesson.text)).toBeVisible();

  const submitAction = async (action) =>
    expect(
      await secondPage.request.post(`${pullPageUrl.replace("/pulls", "/api/v1/pulls")}/acts`, {
        data: { head: pull.head, action },
      }),
    ).toBeOK();
  await submitAction({ kind: "override", decision: "COMMENT", reason: "See https://example.com/ticket" });
  for (const finding of [1, 2]) await submitAction({ kind: "dismiss", finding, reason: "Intended." });
  await expect(page.locator("#F-2")).toContainText("Dismissed");
  await expect(page.getByText("colleague replaced “Request changes” with “Comment”")).toBeVisible();
  await expect(page.getByRole("link", { name: "https://example.com/ticket" })).toBeVisible();

  repo.setRole("contractor", null);
  await addRepository(instance, repo, "docs");
  await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
  await expect(page.getByText("Let customers sign in")).toHaveCount(0);
  await checkPage(page, "status-access-removed");
});

test("pages and dialogs report a GitHub outage, and recover without a reload", async ({
  page,
  instance,
  repo,
  browserErrors,
}) => {
  const startOutage = (path: RegExp) =>
    instance.github.failNext(
      { path },
      { status: 503, body: { message: "Unavailable" }, failureCount: 10_000 },
    );
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES);
  await instance.createSession(page.request, "colleague");
  await page.goto(await instance.getPullPageUrl(page, repo, pull));
  const dialog = page.getByRole("dialog");

  const endQueryOutage = startOutage(/graphql/);
  try {
    await getButton(page, "Pause").click();
    await expect(dialog.getByRole("alert")).toContainText("GitHub is not responding");
    await expect(dialog.getByRole("button", { name: "Pause" })).toBeDisabled();
    await saveScreenshots(page, "status-outage-dialog");
    expect(getBotOutput(pull).check.conclusion).toBe("failure");
  } finally {
    endQueryOutage();
  }
  await submitDialog(page, "Pause");

  const endPermissionsOutage = startOutage(/\/user\/installations/);
  const heading = page.getByRole("heading", { name: "GitHub is not responding" });
  try {
    await addRepository(instance, repo, "docs");
    await page.getByRole("link", { name: "Audit log" }).click();
    await expect(heading).toBeVisible();
    expect((await page.reload()).status()).not.toBe(500);
    await expect(heading).toBeVisible();
    await checkPage(page, "status-outage");
  } finally {
    endPermissionsOutage();
  }
  await expect(page.getByRole("heading", { name: "Audit log" })).toBeVisible();

  // The browser logs each 503 response, and React logs the server error that the error page handles.
  const unexpectedErrors = browserErrors.filter(
    (text) => !/status of 503|Server Components render|React error #441/.test(text),
  );
  browserErrors.splice(0, browserErrors.length, ...unexpectedErrors);
});
