import type { Locator, Page } from "@playwright/test";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { clickButton, delayWrites, getButton, openSection, savePolicy } from "./support/forms.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

/** Double-clicks `button`, awaiting `waitForResult` between the clicks to simulate a fast server response. */
async function simulateSlowDoubleClick(page: Page, button: Locator, waitForResult: () => Promise<void>) {
  await button.click();
  await waitForResult();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test("an edit of a pending review survives Cancel, a reload and the author's push", async ({
  page,
  instance,
  repo,
}) => {
  repo.setRole("co-admin", "admin");
  await instance.signIn(page, "co-admin");
  const policyUpdate = { baseVersion: null, values: { hold: ["REQUEST_CHANGES"], quiet_seconds: 0 } };
  await expect(
    await page.request.put(`${instance.url}/api/v1/repositories/${repo.id}/policy`, { data: policyUpdate }),
  ).toBeOK();
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES);
  await page
    .getByRole("listitem")
    .filter({ hasText: repo.name })
    .getByRole("button", { name: "Edit" })
    .click();
  const dialog = page.getByRole("dialog");
  const titleInput = dialog.getByLabel("Title");

  await titleInput.fill("???");
  await expect(titleInput).toHaveAccessibleDescription("This must contain at least one letter or digit.");
  await expect(dialog).not.toContainText("action.wordings");
  await checkPage(page, "form-field-error");

  await titleInput.fill("Bind the user id");
  for (const name of ["Cancel", "Close"]) {
    await clickButton(page, name);
    await clickButton(page, "Keep editing");
  }
  const unloadPrompt = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await unloadPrompt).type()).toBe("beforeunload");
  await (await unloadPrompt).dismiss();

  await pull.push({ "src/notes.ts": "export const notes = 1;\n" });
  await expect(getButton(page, "Continue with the new review")).toBeInViewport();
  await expect(titleInput).toHaveValue("Bind the user id");
  await expect(getButton(page, "Post edited review")).toBeDisabled();
  await checkPage(page, "form-after-push");
  expect(getBotOutput(pull).states).toEqual([]);

  await clickButton(page, "Continue with the new review");
  await clickButton(page, "Post edited review");
  await expect.poll(() => getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).getThreadByTitle("Bind the user id").comments).toHaveLength(1);
});

test("a double click creates one token or lesson, and the form is disabled while a request is pending", async ({
  page,
  instance,
  repo,
}) => {
  const fetchCollection = async (path: string) =>
    (await (await page.request.get(`${instance.url}/api/v1${path}`)).json()).items;
  repo.setRole("api-user", "write");
  await instance.signIn(page, "api-user", "/settings/tokens");
  const tokenText = page.getByRole("dialog").getByText(/^trb_/);

  await getButton(page, "New token").dblclick();
  await page.getByLabel("Name").fill("Fast");
  await simulateSlowDoubleClick(page, getButton(page, "Create token"), () => expect(tokenText).toBeVisible());
  await expect(tokenText).toBeVisible();
  await clickButton(page, "Done");

  const releaseWrites = await delayWrites(page, "**/api/v1/tokens");
  await clickButton(page, "New token");
  await page.getByLabel("Name").fill("Slow");
  await getButton(page, "Create token").dblclick();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByLabel("Name")).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(page.getByText("The request is still running")).toBeVisible();
  await saveScreenshots(page, "form-submitting");
  await clickButton(page, "Keep editing");
  releaseWrites();
  await expect(tokenText).toBeVisible();
  expect((await fetchCollection("/tokens")).map(({ name }) => name).toSorted()).toEqual(["Fast", "Slow"]);

  await page.goto(`${instance.url}/lessons?repository=${repo.id}`);
  await clickButton(page, "New lesson");
  await page.getByRole("textbox", { name: "Lesson" }).fill("Prices are whole cents.");
  const pathsInput = page.getByRole("textbox", { name: "Paths" });
  await pathsInput.fill('src/billing/invoices/templates/** src/checkout/payment-methods/** "User Guide/"');
  const buttonBox = await getButton(page, "Add lesson").boundingBox();
  await pathsInput.blur();
  expect(await getButton(page, "Add lesson").boundingBox()).toEqual(buttonBox);
  await getButton(page, "Add lesson").dblclick();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await fetchCollection(`/lessons?repositoryId=${repo.id}`)).toMatchObject([
    { paths: ["src/billing/invoices/templates/**", "src/checkout/payment-methods/**", "User Guide/"] },
  ]);
});

test("a policy draft keeps an edit made during a save, and is not shown to the tab's next user", async ({
  page,
  instance,
  repo,
}) => {
  const policyPath = `/repositories/${repo.id}/policy`;
  const loadPolicyValues = async () =>
    (await (await page.request.get(`${instance.url}/api/v1${policyPath}`)).json()).values;
  const saveBar = page.getByRole("region", { name: "Unsaved changes" });
  const labelInput = page.getByRole("textbox", { name: "Auto-merge label" });
  repo.setRole("co-admin", "admin");
  await instance.signIn(page, "maintainer", policyPath);
  await openSection(page, "Merging");

  const releaseWrites = await delayWrites(page, "**/policy");
  await page.getByRole("switch", { name: "Expect CI" }).click();
  await clickButton(page, "Save");
  await labelInput.fill("ship-it");
  releaseWrites();
  const toast = page.getByText("The policy is saved");
  await expect(toast).toBeVisible();
  await expect(saveBar).toContainText("1 unsaved change");
  await expect(labelInput).toHaveValue("ship-it");
  const toastBox = await toast.boundingBox();
  expect(toastBox.y + toastBox.height).toBeLessThan((await saveBar.boundingBox()).y);
  expect(await loadPolicyValues()).toEqual({ expect_ci: false });
  await saveScreenshots(page, "policy-merging");

  await instance.signIn(page, "co-admin", policyPath);
  await openSection(page, "Merging");
  await expect(labelInput).toHaveValue("auto-merge-allowed");
  await expect(saveBar).toBeHidden();
  await openSection(page, "Versions");
  await clickButton(page, "Restore the inherited policy");
  await clickButton(page, "Restore");
  await expect.poll(loadPolicyValues).toEqual({});

  await instance.signIn(page, "maintainer", policyPath);
  await expect(saveBar).toContainText("1 unsaved change");
});

test("object keys are edited as forms with errors at their fields, and rarely used keys are under Advanced", async ({
  page,
  instance,
  repo,
}) => {
  const policyPath = `/repositories/${repo.id}/policy`;
  await instance.signIn(page, "maintainer", policyPath);
  await saveScreenshots(page, "policy-first-section");
  await openSection(page, "Team rules");
  await clickButton(page, "Add rule");
  const ruleGroup = page.getByRole("group", { name: "Rule 1" });
  await ruleGroup.getByLabel("Id").fill("no raw sql");
  await ruleGroup.getByLabel("Paths").fill("db/** src\\api");
  await expect(ruleGroup.getByLabel("Id")).toHaveAccessibleDescription(/can contain only letters, digits/);
  await expect(ruleGroup.getByLabel("Paths")).toHaveAccessibleDescription(/“src\\api” contains a backslash/);
  await expect(ruleGroup.getByLabel("Instructions")).toHaveAccessibleDescription(/cannot be empty/);
  await clickButton(page, "Add custom reviewer");
  const reviewerGroup = page.getByRole("group", { name: "Custom reviewer 1" });
  await reviewerGroup.getByLabel("Name").fill("accessibility");
  await reviewerGroup.getByLabel("Instructions").fill("Check labels.\nCheck contrast.");
  await checkPage(page, "policy-rules");

  await openSection(page, "Merging");
  await expect(page.locator("#ci_wait_seconds")).toBeHidden();
  await page.getByRole("button", { name: /^Advanced/ }).click();
  await page.locator("#ci_wait_seconds").getByRole("spinbutton").fill("30");
  await expect(getButton(page, "Save")).toBeDisabled();
  await page.getByRole("link", { name: "Check Rules" }).click();
  await ruleGroup.getByLabel("Id").fill("no-raw-sql");
  await clickButton(page, "Remove src\\api");
  await ruleGroup.getByLabel("Instructions").fill("Bind every parameter.");
  await ruleGroup.getByLabel("Severity").selectOption("P1");
  await savePolicy(page);
  expect((await (await page.request.get(`${instance.url}/api/v1${policyPath}`)).json()).values).toEqual({
    rules: [{ id: "no-raw-sql", paths: ["db/**"], instructions: "Bind every parameter.", severity: "P1" }],
    custom_reviewers: [{ name: "accessibility", instructions: "Check labels.\nCheck contrast." }],
    ci_wait_seconds: 30,
  });

  await page.goto("about:blank");
  await page.goto(`${instance.url}${policyPath}#yield_after`);
  await expect(page.locator("#yield_after")).toBeInViewport();
});
