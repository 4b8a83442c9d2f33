import type { Page } from "@playwright/test";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { isRepositorySwept } from "#/test/support/test-environment.ts";
import { PHONE_VIEWPORT } from "./support/check-page.ts";
import { clickButton, openSection } from "./support/forms.ts";
import { test as base, checkPage, expect, saveScreenshots } from "./support/test.ts";

const test = base.extend({
  context: async ({ browser }, use) => {
    await using context = await browser.newContext({
      hasTouch: true,
      isMobile: true,
      viewport: PHONE_VIEWPORT,
    });
    await use(context);
  },
});

/**
 * Asserts that the touch targets on `page`, except inline links, are at least 44 px. A checkbox is measured by its
 * label, and a row link by its row.
 */
async function expectTouchTargets(page: Page) {
  const smallTargets = await page
    .locator("a[href], button, input, select, textarea, [role^=menuitem]")
    .evaluateAll((elements) =>
      elements.flatMap((element) => {
        if (
          !element.checkVisibility() ||
          element.ariaHidden ||
          getComputedStyle(element).display === "inline"
        )
          return [];
        const touchTarget =
          element.closest(element.matches("[data-covers-row]") ? "li, tr" : "label") ?? element;
        const { width, height } = touchTarget.getBoundingClientRect();
        return Math.min(width, height) < 44 ? `${width}×${height}: ${element.outerHTML.slice(0, 120)}` : [];
      }),
    );
  expect(smallTargets).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE_VIEWPORT.width);
}

test("on a phone, an admin updates several repositories and sees which failed, and touch targets are 44 px", async ({
  page,
  instance,
  repo,
}) => {
  repo.setRole("operator", "admin");
  const otherRepo = await instance.createRepository(`${repo.owner}/billing-${repo.id}`);
  otherRepo.setRole("operator", "admin");
  await expect.poll(() => isRepositorySwept(instance.github, otherRepo)).toBe(true);
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES);
  await instance.signIn(page, "operator", "/repositories");
  const rows = page.getByRole("main").getByRole("listitem");
  const dialog = page.getByRole("dialog");

  await page.getByRole("checkbox", { name: /^Select all/ }).check();
  await expectTouchTargets(page);
  await checkPage(page, "bulk-selected");
  await clickButton(page, "Connect");
  await dialog.getByRole("radio", { name: /Observe/ }).check();
  await expectTouchTargets(page);
  await saveScreenshots(page, "bulk-connect");
  await clickButton(page, "Connect");
  await expect(rows).toHaveText([/Observes/, /Observes/]);

  await page.getByRole("checkbox", { name: /^Select all/ }).check();
  await clickButton(page, "Pause");
  await expect(
    await page.request.post(`${instance.url}/api/v1/repositories/${otherRepo.id}/disconnect`, { data: {} }),
  ).toBeOK();
  await clickButton(page, "Pause");
  await expect(dialog.getByRole("alert")).toContainText(
    new RegExp(`1 of 2 updated.*${otherRepo.name}: This repository is disconnected`),
  );
  await checkPage(page, "bulk-partial-failure");
  await clickButton(page, "Done");
  await expect(rows).toHaveText([/Disconnected/, /Paused/]);
  await expect(page.getByText("1 repository selected")).toBeVisible();

  await page.goto(`${instance.url}/repositories/${repo.id}/policy`);
  await openSection(page, "Severity");
  await clickButton(page, "Add rule");
  await expectTouchTargets(page);
  await saveScreenshots(page, "touch-policy");
  await openSection(page, "Merging");
  await expectTouchTargets(page);
  await saveScreenshots(page, "touch-merging");
  for (const url of [`${instance.url}/pulls`, await instance.getPullPageUrl(page, repo, pull)]) {
    await page.goto(url);
    await expect(page.getByText("Change the shop").first()).toBeVisible();
    await expectTouchTargets(page);
    await saveScreenshots(page, `touch-${url.endsWith("/pulls") ? "pulls" : "pull"}`);
  }
});
