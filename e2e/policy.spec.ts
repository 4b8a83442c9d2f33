import {
  CLEAN_FILES,
  listReviewAndCheckStates,
  UNCHECKED_INPUT_DEFECT,
  UNSAFE_FILES,
} from "#/test/scenarios/review/changes.ts";
import { getButton, openSection, savePolicy } from "./support/forms.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

test("an admin runs a trial on a repository, then connects, pauses and disconnects it", async ({
  page,
  instance,
  repo,
}) => {
  instance.panel.defects = [UNCHECKED_INPUT_DEFECT];
  const mergedPull = await instance.openReviewedPull(repo, UNSAFE_FILES, {
    title: "Run what the user types",
  });
  await mergedPull.merge("maintainer");
  const openPull = await instance.openReviewedPull(repo, CLEAN_FILES, { title: "Name the price" });
  await instance.signIn(page, "maintainer", "/repositories");
  await expect(page.getByRole("listitem").filter({ hasText: repo.name })).toContainText("Not set up");
  await checkPage(page, "repositories");
  await page.getByRole("link", { name: repo.name, exact: true }).click();
  await expect(page.getByText("An App's approval can count toward required reviews")).toBeVisible();
  await saveScreenshots(page, "repository-new");

  await getButton(page, "Choose pull requests").click();
  await expect(page.getByRole("checkbox", { name: /Run what the user types/ })).toBeChecked();
  await saveScreenshots(page, "trial-choice");
  await getButton(page, "Review 2 pull requests").click();
  await expect(page.getByText("2 pull requests a month (2 opened in the last 30 days)")).toBeVisible();
  await expect(page.getByText(UNCHECKED_INPUT_DEFECT.title)).toBeVisible();
  expect([mergedPull, openPull].map((pull) => getBotOutput(pull).reviews.length)).toEqual([1, 1]);
  await checkPage(page, "trial");

  await page.getByRole("radio", { name: /Advise/ }).check();
  await getButton(page, "Connect").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Connected");
  await expect.poll(() => listReviewAndCheckStates(openPull)).toEqual(["DISMISSED", "COMMENTED", "success"]);

  await repo.commitFiles("main", { ".tribunal.yml": "skip_reviewer: [spec]\n" });
  await getButton(page, "Pause").click();
  await expect(getButton(page, "Resume")).toBeVisible();
  // If GitHub responds slowly, the page shows the cached policy file, so reload until it shows the new file.
  await expect(async () => {
    await page.reload();
    await expect(page.getByText(/line 1: unknown key "skip_reviewer"/)).toBeVisible({ timeout: 3000 });
  }).toPass();
  await saveScreenshots(page, "repository-paused");

  await getButton(page, "Disconnect").click();
  await saveScreenshots(page, "repository-disconnect");
  await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
  await expect(page.getByRole("heading", { name: "Connect it again" })).toBeVisible();
  await expect.poll(() => getBotOutput(openPull).check?.conclusion).toBe("cancelled");
});

test("a severity rule is replayed before it is saved, and then applies to the next review", async ({
  page,
  instance,
  repo,
}) => {
  instance.panel.defects = [UNCHECKED_INPUT_DEFECT];
  await repo.commitFiles("main", { ".tribunal.yml": "max_inline_comments: 10\n" });
  const earlierPull = await instance.openReviewedPull(repo, UNSAFE_FILES, {
    title: "Run what the user types",
  });
  expect(listReviewAndCheckStates(earlierPull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  await instance.signIn(page, "maintainer", `/repositories/${repo.id}/policy`);
  await openSection(page, "Severity");
  await expect(page.locator("#max_inline_comments")).toContainText(".tribunal.yml overrides this with 10");

  await getButton(page, "Add rule").click();
  const ruleGroup = page.getByRole("group", { name: "Rule 1" });
  await ruleGroup.getByLabel("Category").focus();
  for (const itemIndex of [0, 1, 2]) {
    await page.keyboard.press("ArrowDown");
    // The menu moves the focus on a timer, which would otherwise fire during a later step.
    await expect(page.getByRole("menuitemcheckbox").nth(itemIndex)).toBeFocused();
  }
  await expect(page.getByRole("menuitemcheckbox", { checked: true })).toHaveCount(0);
  await page.getByRole("menuitemcheckbox", { name: "Security vulnerability" }).press("Enter");
  await checkPage(page, "policy-categories");
  await page.keyboard.press("Escape");
  await expect(ruleGroup.getByRole("button", { name: "Category" })).toHaveText("1 selected");
  await ruleGroup.getByLabel("Then").selectOption("Cap at P2");
  await ruleGroup.getByLabel("Path").fill("src\\api");
  await page.keyboard.press("Enter");
  await expect(ruleGroup.getByRole("alert")).toContainText("contains a backslash");
  await expect(getButton(page, "Save")).toBeDisabled();
  await getButton(page, "Remove src\\api").click();
  await ruleGroup.getByLabel("Path").fill("src/**");
  await page.keyboard.press("Enter");

  await page.reload();
  const replayRegion = page.getByRole("region", { name: "Replay" });
  await expect(replayRegion).toContainText("1 of 1 past decision would change");
  await expect(replayRegion.getByRole("listitem")).toContainText(/P0 → P2.*Request changes.*Approve/);
  await checkPage(page, "policy-replay");
  await savePolicy(page);
  expect(listReviewAndCheckStates(await instance.openReviewedPull(repo, UNSAFE_FILES))).toEqual([
    "APPROVED",
    "success",
  ]);

  await instance.signIn(page, "triager", `/accounts/${repo.ownerId}/policy`);
  await openSection(page, "Merging");
  await expect(page.getByLabel("Auto-merge label")).toBeDisabled();
  await openSection(page, "Severity");
  await expect(getButton(page, "Add rule")).toBeHidden();
  await saveScreenshots(page, "policy-reader");
});

test("a new auto-merge label survives a concurrent edit, merges labeled pull requests, and can be reverted", async ({
  page,
  instance,
  repo,
}) => {
  const pull = await instance.openReviewedPull(repo, CLEAN_FILES);
  await pull.addLabel("colleague", "ship-it");
  await instance.signIn(page, "maintainer", `/repositories/${repo.id}/policy`);
  await openSection(page, "Merging");
  const labelInput = page.getByRole("textbox", { name: "Auto-merge label" });
  await page.getByRole("switch", { name: "Expect CI" }).click();
  await labelInput.fill("ship-it");

  const concurrentSaveResponse = await page.request.put(
    `${instance.url}/api/v1/repositories/${repo.id}/policy`,
    {
      data: { baseVersion: null, values: { merge: true, ci_wait_seconds: 0 } },
    },
  );
  expect(concurrentSaveResponse.status()).toBe(200);
  await getButton(page, "Save").click();
  await expect(page.getByText("maintainer saved a version while you were editing")).toBeVisible();
  await saveScreenshots(page, "policy-conflict");
  await getButton(page, "Put my changes on top").click();
  await expect(labelInput).toHaveValue("ship-it");
  expect(pull.state).toBe("open");
  await savePolicy(page);
  await expect.poll(() => pull.state).toBe("merged");

  await openSection(page, "Versions");
  await getButton(page, "Restore version 1").click();
  await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
  await expect(page.locator("#versions")).toContainText("maintainer restored version");
  await saveScreenshots(page, "policy-versions");
  await openSection(page, "Merging");
  await expect(labelInput).toHaveValue("auto-merge-allowed");
  await page.getByRole("button", { name: "Inherit: Merge pull requests" }).click();
  await expect(page.getByRole("switch", { name: "Merge pull requests" })).not.toBeChecked();
});
