import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { CLEAN_FILES } from "#/test/scenarios/review/changes.ts";
import { clickButton, openSection, savePolicy } from "./support/forms.ts";
import { checkPage, expect, saveScreenshots, test } from "./support/test.ts";

test("a channel delivers to a private host once the owner allows that host, and shows delivery failures", async ({
  page,
  instance,
  repo,
}) => {
  const receivedBodies: string[] = [];
  const chatServer = createServer(async (request, response) => {
    receivedBodies.push(await text(request));
    response.writeHead(request.url.endsWith("/revoked") ? 404 : 200).end("ok");
  }).unref();
  await once(chatServer.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(chatServer.address() as AddressInfo).port}`;

  await instance.signIn(page, "maintainer", `/repositories/${repo.id}/policy`);
  await openSection(page, "Notifications");
  await clickButton(page, "Add a channel");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("team");
  await dialog.getByLabel("URL").fill(`http://${host}/hooks/key-in-the-url`);
  await clickButton(page, "Add channel");
  await expect(dialog).toContainText("an address that is not public");
  await checkPage(page, "channel-refused");

  const settingsPage = await page.context().newPage();
  await settingsPage.goto(`${instance.url}/settings/instance`);
  await settingsPage.getByRole("button", { name: "Test connection" }).click();
  await expect(settingsPage.getByText("The connection works with")).toBeVisible();
  await settingsPage.getByLabel("Private hosts that are allowed").fill(host);
  // Playwright dismisses the confirmation, which cancels the navigation.
  await settingsPage.getByRole("link", { name: "Lessons" }).click();
  await settingsPage.getByRole("button", { name: "Save hosts" }).click();
  await expect(settingsPage.getByText("The hosts are saved")).toBeVisible();
  await saveScreenshots(settingsPage, "instance-from-environment");
  await settingsPage.close();

  await clickButton(page, "Add channel");
  await clickButton(page, "Send a test to team");
  await expect(page.getByText("The test was delivered")).toBeVisible();
  await saveScreenshots(page, "channel-tested");
  await clickButton(page, "Save");
  await expect(page.getByRole("region", { name: "Unsaved changes" })).toBeHidden();
  await instance.openReviewedPull(repo, CLEAN_FILES);
  await expect.poll(() => receivedBodies.join()).toMatch(/Test from Tribunal.*Review started/);
  expect(await (await page.request.get(page.url())).text()).not.toContain("key-in-the-url");

  await clickButton(page, "Edit team");
  await dialog.getByLabel("URL").fill(`http://${host}/hooks/revoked`);
  await clickButton(page, "Apply");
  await expect(page.getByText("The new URL of team takes effect when you save")).toBeVisible();
  await savePolicy(page);
  await expect(page.getByText("URL saved by maintainer")).toBeVisible();
  await expect(page.getByText("The last message")).toBeHidden();
  await instance.openReviewedPull(repo, CLEAN_FILES);
  await expect(async () => {
    await page.reload();
    await expect(page.locator("#notify")).toContainText(/Failing.*failed: .*404/, { timeout: 3000 });
  }).toPass();
  await checkPage(page, "channel-failing");
  chatServer.close();
});
