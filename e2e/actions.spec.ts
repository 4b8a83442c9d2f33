import type { Page } from "@playwright/test";
import {
  RAISE_RATE_SCRIPT,
  submitInlineComments,
  TAX_FILES,
  TAX_PATH,
} from "#/test/scenarios/respond/tax-change.ts";
import { SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

function getDialogControls(page: Page) {
  const dialog = page.getByRole("dialog");
  return {
    dialog,
    effectPreview: dialog.getByRole("region", { name: "Effect on GitHub" }),
    openDialog: (name: string) =>
      page.getByRole("main").getByRole("button", { name, exact: true }).first().click(),
    async submitDialog(name: string) {
      await dialog.getByRole("button", { name, exact: true }).click();
      await expect(dialog).toBeHidden();
    },
  };
}

test("a writer previews and overrides a decision by keyboard, but not after the head has changed", async ({
  page,
  instance,
  repo,
}) => {
  const { dialog, effectPreview, openDialog, submitDialog } = getDialogControls(page);
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES, { title: "Let customers sign in" });
  await instance.createSession(page.request, "colleague");
  await page.goto(`${await instance.getPullPageUrl(page, repo, pull)}#F-1`);

  await page.locator("#F-1").getByRole("button", { name: "Change severity" }).click();
  await dialog.getByLabel("Reason").fill("The id comes from the session.");
  await expect(effectPreview).toContainText("Update the summary comment");
  await saveScreenshots(page, "act-regrade");
  await submitDialog("Change severity");
  await expect
    .poll(() => getBotOutput(pull).getThreadByTitle(SQL_INJECTION_DEFECT.title).comments.at(-1).body)
    .toContain("**Severity changed** to P1 by `colleague`");

  const overrideButton = page.getByRole("button", { name: "Override", exact: true });
  await overrideButton.press("Enter");
  await expect(dialog.getByRole("radio", { name: "Approve" })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.type("Only staff reach it.");
  await expect(effectPreview).toContainText("Pass the check: Overridden by colleague: APPROVE");
  await checkPage(page, "act-override");
  expect(getBotOutput(pull).states).not.toContain("APPROVED");
  await page.keyboard.press("Control+Enter");
  await expect(overrideButton).toBeFocused();
  await expect.poll(() => getBotOutput(pull).check.conclusion).toBe("success");
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "COMMENTED", "APPROVED"]);
  expect(getBotOutput(pull).reviews[2].body).toMatch(/by `colleague`.*Only staff reach it/);
  await expect(page.getByText("colleague replaced “Request changes” with “Approve”")).toBeVisible();
  await saveScreenshots(page, "act-overridden");

  await openDialog("Override");
  await dialog.getByRole("radio", { name: "Request changes" }).check();
  await dialog.getByLabel("Reason").fill("On second thoughts, no.");
  await expect(effectPreview).toContainText("Fail the check");
  await pull.push({ "notes.txt": "More\n" });
  await page.keyboard.press("Control+Enter");
  await expect(dialog.getByRole("alert")).toContainText("head has moved");
  await saveScreenshots(page, "act-refused");
});

test("a held review is posted with a writer's edits, and held fixes show their patch before they are pushed", async ({
  page,
  instance,
  repo,
}) => {
  const { dialog, effectPreview, openDialog, submitDialog } = getDialogControls(page);
  instance.panel.feedbackScripts = [RAISE_RATE_SCRIPT];
  repo.setRole("co-admin", "admin");
  await instance.signIn(page, "co-admin");
  const policyUrl = `${instance.url}/api/v1/repositories/${repo.id}/policy`;
  const policyUpdate = { baseVersion: null, values: { respond: true, hold: ["REQUEST_CHANGES", "fixes"] } };
  await expect(await page.request.put(policyUrl, { data: policyUpdate })).toBeOK();
  const [unsafePull, appPull] = await Promise.all([
    instance.openReviewedPull(repo, SIGN_IN_FILES, { title: "Let customers sign in" }),
    instance.openReviewedPull(repo, TAX_FILES, { branch: "claude/tax", title: "Charge tax" }),
  ]);

  await openDialog("Edit");
  await dialog.getByLabel("Title").fill("Bind the user id");
  await expect(effectPreview).toContainText("Request changes");
  await saveScreenshots(page, "act-edit-review");
  await page.mouse.click(5, 5);
  await dialog.getByLabel("Title").press("Escape");
  await page.getByRole("button", { name: "Keep editing" }).click();
  await expect(dialog.getByLabel("Title")).toBeFocused();
  expect(getBotOutput(unsafePull).states).toEqual([]);
  await submitDialog("Post edited review");
  await expect(page.getByRole("list", { name: "Reviews pending approval" })).toHaveCount(0);
  await expect(page.locator("main:focus-within")).toBeVisible();
  await expect.poll(() => getBotOutput(unsafePull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(unsafePull).getThreadByTitle("Bind the user id").comments).toHaveLength(1);

  await submitInlineComments(appPull);
  await page.getByRole("list", { name: "Fixes pending approval" }).getByRole("link").click();
  await expect(page.getByText("The fixes are pending approval")).toBeVisible();
  await saveScreenshots(page, "act-held");
  for (const buttonName of ["Reject", "Edit"]) {
    await openDialog(buttonName);
    await expect(effectPreview).toHaveAttribute("aria-busy", "false");
    await saveScreenshots(page, `act-${buttonName.toLowerCase()}-fixes`);
    await page.keyboard.press("Escape");
  }
  await openDialog("Push fixes");
  await expect(dialog).toContainText(/Raise the rate.*rate = 19.*rate = 20.*free = 0/s);
  await expect(effectPreview).toContainText("Create 1 commit");
  await checkPage(page, "act-approve-fixes");
  const readPushedFile = () => repo.readFile(appPull.head, TAX_PATH).content.toString();
  expect(readPushedFile()).toContain("rate = 19");
  await dialog.getByRole("button", { name: "Close" }).press("Control+Enter");
  await expect.poll(readPushedFile).toContain("rate = 20");
});
