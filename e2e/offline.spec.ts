import type { Page } from "@playwright/test";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

const NETWORK_ERROR_MESSAGE = "Tribunal cannot be reached";

/**
 * Clicks `buttonName` in the open dialog while offline, cancels the dialog and reconnects. Removes network errors from
 * `browserErrors`, and returns the URLs of later write requests.
 */
async function submitOffline(page: Page, buttonName: string, browserErrors: string[]) {
  const dialog = page.getByRole("dialog");
  await page.context().setOffline(true);
  await dialog.getByRole("button", { name: buttonName, exact: true }).click();
  await expect(dialog.getByRole("alert")).toContainText(NETWORK_ERROR_MESSAGE);
  await saveScreenshots(page, `offline-${buttonName.toLowerCase()}`);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Discard" }).click();

  const writeUrls: string[] = [];
  page.on("request", (request) => request.method() !== "GET" && writeUrls.push(request.url()));
  // The query client resumes paused mutations on the `online` event, before the reload below.
  await page.context().setOffline(false);
  await page.waitForFunction(() => navigator.onLine);
  await page.evaluate(() => fetch("/api/health"));
  await page.reload();
  const unexpectedErrors = browserErrors.filter((text) => !text.includes("net::ERR_"));
  browserErrors.splice(0, browserErrors.length, ...unexpectedErrors);
  return writeUrls;
}

test("an override that is submitted offline fails immediately and is never sent", async ({
  page,
  instance,
  repo,
  browserErrors,
}) => {
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES);
  await instance.createSession(page.request, "colleague");
  await page.goto(await instance.getPullPageUrl(page, repo, pull));
  await page.getByRole("button", { name: "Override", exact: true }).click();
  await page.getByRole("dialog").getByLabel("Reason").fill("Only staff reach it.");
  await expect(page.getByRole("region", { name: "Effect on GitHub" })).toContainText("Pass the check");

  expect(await submitOffline(page, "Override", browserErrors)).toEqual([]);
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).check.conclusion).toBe("failure");
});

test("a lesson edit that is submitted offline fails immediately and is never sent", async ({
  page,
  instance,
  repo,
  browserErrors,
}) => {
  await instance.createSession(page.request, "colleague");
  const newLesson = { text: "Prices are whole cents." };
  await expect(
    await page.request.post(`${instance.url}/api/v1/repositories/${repo.id}/lessons`, { data: newLesson }),
  ).toBeOK();
  await page.goto(`${instance.url}/lessons?repository=${repo.id}&status=accepted`);
  await page.getByRole("button", { name: /^Edit L-/ }).click();
  await page.getByRole("textbox", { name: "Lesson" }).fill("A cancelled edit");

  expect(await submitOffline(page, "Save", browserErrors)).toEqual([]);
  await expect(page.getByText("Prices are whole cents.")).toBeVisible();
});
