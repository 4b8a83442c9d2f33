import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { listSeriousViolations } from "./axe.ts";

export const PHONE_VIEWPORT = { width: 390, height: 844 };

/** Fails if `page` has a serious or critical accessibility violation. Also calls `saveScreenshots` with `name`. */
export async function checkPage(page: Page, name: string) {
  await saveScreenshots(page, name);
  await expectAccessible(page);
}

async function expectAccessible(page: Page) {
  // After a navigation the title is set asynchronously.
  await expect(page).toHaveTitle(/./);
  expect(await listSeriousViolations(page)).toEqual([]);
}

/**
 * Saves light, dark and mobile screenshots of `page` as `<name>-<variant>.png` in the SCREENSHOTS directory. Does
 * nothing if SCREENSHOTS is unset.
 */
export async function saveScreenshots(page: Page, name: string) {
  const outputDirectory = process.env.SCREENSHOTS;
  if (!outputDirectory) return;
  // A dialog is positioned relative to the viewport, not the page.
  // A full-page screenshot turns off touch emulation.
  const isTouchScreen = await page.evaluate(() => matchMedia("(pointer: coarse)").matches);
  const isFullPage = !isTouchScreen && (await page.getByRole("dialog").count()) === 0;
  const saveScreenshot = (variant: string) =>
    page.screenshot({
      path: join(outputDirectory, `${name}-${variant}.png`),
      fullPage: isFullPage,
      animations: "disabled",
      caret: "initial",
    });
  const originalViewport = page.viewportSize() ?? PHONE_VIEWPORT;
  await saveScreenshot("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await saveScreenshot("dark");
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(PHONE_VIEWPORT);
  await saveScreenshot("narrow");
  expect
    .soft(
      await page.evaluate(() => document.documentElement.scrollWidth),
      `${name} has no horizontal overflow`,
    )
    .toBe(PHONE_VIEWPORT.width);
  await page.setViewportSize(originalViewport);
}
