import { startJira } from "#/test/fakes/trackers/jira.ts";
import { CLEAN_FILES } from "#/test/scenarios/review/changes.ts";
import { clickButton } from "./support/forms.ts";
import { checkPage, expect, saveScreenshots, test } from "./support/test.ts";

test("the owner connects Jira, an admin selects a project, and a review lists its tickets", async ({
  page,
  instance,
  repo,
}) => {
  using cleanup = new DisposableStack();
  const jira = await startJira("data-center", [{ key: "SHOP-1", summary: "Refunds" }]);
  cleanup.defer(jira.close);
  await instance.signIn(page, "maintainer", "/settings/instance");

  await page.getByRole("region", { name: "Jira" }).getByRole("button", { name: "Connect" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "URL" }).fill(jira.url);
  await dialog.getByLabel("Token").fill("wrong");
  await clickButton(page, "Test and save");
  await expect(dialog).toContainText("The credentials were rejected");
  await checkPage(page, "tracker-rejected");
  await dialog.getByLabel("Token").fill(jira.token);
  await clickButton(page, "Test and save");
  await page.getByRole("region", { name: "Jira" }).getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("The connection to Jira works")).toBeVisible();
  await page.getByLabel("Other accounts that may read tickets").fill(repo.fullName.split("/")[0]);
  await clickButton(page, "Save accounts");
  await expect(page.getByText("The accounts are saved")).toBeVisible();
  await saveScreenshots(page, "tracker-connected");

  await page.goto(`${instance.url}/repositories/${repo.id}/policy#jira_projects`);
  await page.getByRole("textbox", { name: "Jira projects" }).fill("shop");
  await page.keyboard.press("Enter");
  await clickButton(page, "Save");
  await expect(page.getByRole("region", { name: "Unsaved changes" })).toBeHidden();
  await saveScreenshots(page, "policy-tickets");

  const pull = await instance.openReviewedPull(repo, CLEAN_FILES, { title: "SHOP-1 and SHOP-2" });
  await page.goto(await instance.getPullPageUrl(page, repo, pull));
  await page.getByRole("tab", { name: "Timeline" }).click();
  await clickButton(page, "What it read");
  await expect(dialog).toContainText(/SHOP-1Applied.*SHOP-2Omitted · does not exist/s);
  await saveScreenshots(page, "pull-tickets");

  await page.goto(`${instance.url}/settings/instance`);
  await clickButton(page, "Disconnect");
  await clickButton(page, "Disconnect Jira");
  await expect(page.getByRole("region", { name: "Jira" })).toContainText("Not set");
  expect(jira.violations).toEqual([]);
});
