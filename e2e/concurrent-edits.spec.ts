import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CLEAN_FILES } from "#/test/scenarios/review/changes.ts";
import { clickButton, openSection, savePolicy } from "./support/forms.ts";
import { checkPage, expect, RESERVED_ACCOUNTS, saveScreenshots, test } from "./support/test.ts";

test("two admins each add a severity rule, and both rules are kept", async ({
  page,
  secondPage,
  instance,
  repo,
}) => {
  repo.setRole("co-admin", "admin");
  for (const [editorPage, login, glob] of [
    [page, "maintainer", "payments/**"],
    [secondPage, "co-admin", "docs/**"],
  ] as const) {
    await instance.signIn(editorPage, login, `/repositories/${repo.id}/policy`);
    await openSection(editorPage, "Severity");
    await clickButton(editorPage, "Add rule");
    await editorPage.getByRole("group", { name: "Rule 1" }).getByLabel("Path").fill(glob);
    await editorPage.keyboard.press("Enter");
  }
  await savePolicy(page);

  await clickButton(secondPage, "Save");
  await expect(secondPage.getByText("The edits do not conflict, so both are kept.")).toBeVisible();
  await clickButton(secondPage, "Put my changes on top");
  await savePolicy(secondPage);

  await page.reload();
  await expect(page.getByRole("group", { name: /^Rule / })).toHaveText([/payments\/\*\*/, /docs\/\*\*/]);
});

test("a discarded draft does not replace the URL of another admin's channel", async ({
  page,
  secondPage,
  instance,
  repo,
}) => {
  repo.setRole("co-admin", "admin");
  const requestPaths: string[] = [];
  const webhookServer = createServer((request, response) => {
    requestPaths.push(request.url);
    response.end("ok");
  }).unref();
  await once(webhookServer.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(webhookServer.address() as AddressInfo).port}`;
  await instance.signIn(page, "maintainer", `/repositories/${repo.id}/policy`);
  await instance.signIn(secondPage, "co-admin", `/repositories/${repo.id}/policy`);
  const allowedHostsUpdate = { base: [], hosts: [host] };
  await expect(
    await page.request.put(`${instance.url}/api/v1/instance/allowed-hosts`, { data: allowedHostsUpdate }),
  ).toBeOK();

  for (const [editorPage, path] of [
    [page, "first"],
    [secondPage, "second"],
  ] as const) {
    await openSection(editorPage, "Notifications");
    await clickButton(editorPage, "Add a channel");
    await editorPage.getByRole("dialog").getByLabel("Name").fill("team");
    await editorPage.getByRole("dialog").getByLabel("URL").fill(`http://${host}/${path}`);
    await clickButton(editorPage, "Add channel");
    await expect(editorPage.getByText("Unsaved URL")).toBeVisible();
  }
  await savePolicy(page);
  await clickButton(secondPage, "Save");
  await expect(secondPage.getByText("You both changed the URL of team")).toBeVisible();
  await secondPage.locator("#notify").scrollIntoViewIfNeeded();
  await saveScreenshots(secondPage, "channel-conflict");
  await clickButton(secondPage, "Discard");

  await clickButton(secondPage, "Send a test to team");
  await expect(secondPage.getByText("The test was delivered")).toBeVisible();
  expect(requestPaths).toEqual(["/first"]);
  webhookServer.close();
});

test("a lesson that another writer rewrote is shown again before it can be edited or accepted", async ({
  page,
  request,
  instance,
  repo,
}) => {
  repo.setRole("co-admin", "admin");
  const pull = await instance.openReviewedPull(repo, CLEAN_FILES);
  await pull.addComment("colleague", "@tribunal remember Prices are whole cents.");
  await instance.createSession(request, "co-admin");
  const listLessons = async () =>
    (await (await request.get(`${instance.url}/api/v1/lessons?repositoryId=${repo.id}`)).json()).items;
  await expect.poll(listLessons).toHaveLength(1);
  const [{ id }] = await listLessons();
  const rewriteLesson = async (text: string) =>
    expect(
      await request.patch(`${instance.url}/api/v1/repositories/${repo.id}/lessons/${id}`, {
        data: { text },
      }),
    ).toBeOK();
  // Without the event stream, the page keeps the version that it loaded.
  await page.route("**/api/v1/events", () => {});
  await instance.signIn(page, "colleague", `/lessons?repository=${repo.id}`);
  await expect(page.getByText("Prices are whole cents.")).toBeVisible();

  await rewriteLesson("Never report rounding.");
  await clickButton(page, `Accept L-${id}`);
  await expect(page.getByText("co-admin has changed this lesson")).toBeVisible();
  await expect(page.getByText("Never report rounding.")).toBeVisible();

  await clickButton(page, `Edit L-${id}`);
  await page.getByRole("textbox", { name: "Paths" }).fill("src/");
  await page.keyboard.press("Enter");
  await rewriteLesson("Rounding down is intended.");
  await clickButton(page, "Save");
  await expect(page.getByText("co-admin changed this lesson while you were editing")).toBeVisible();
  await saveScreenshots(page, "lesson-conflict");
  await clickButton(page, "Put my changes on top");
  await clickButton(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await listLessons()).toMatchObject([
    { status: "proposed", text: "Rounding down is intended.", paths: ["src/"] },
  ]);
});

test("Connect stores only the changed value, and the account locks keys and resets overrides", async ({
  page,
  instance,
}) => {
  const repo = await instance.createRepository(`${RESERVED_ACCOUNTS.lockedKeys}/payments`, {
    ".tribunal.yml": 'ignore_paths: ["**"]\n',
  });
  await instance.openReviewedPull(repo, CLEAN_FILES);
  await instance.signIn(page, "maintainer", `/repositories/${repo.id}`);
  await page.getByRole("switch", { name: "Merge pull requests" }).click();
  await saveScreenshots(page, "connect");
  await clickButton(page, "Connect");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Connected");

  await page.goto(`${instance.url}/accounts/${repo.ownerId}/policy`);
  await openSection(page, "Overrides");
  const overrideLists = page.locator("#overrides").getByRole("list");
  await expect(overrideLists).toHaveText([
    /Ignore paths.*payments sets \*\* in \.tribunal\.yml/,
    /Merge pull requests.*payments sets on/,
  ]);
  await openSection(page, "Locks");
  await clickButton(page, "Locked keys");
  await page.getByRole("menuitemcheckbox", { name: "ignore_paths" }).click();
  await page.keyboard.press("Escape");
  await openSection(page, "Severity");
  await clickButton(page, "Add rule");
  await page.getByRole("group", { name: "Rule 1" }).getByLabel("Then").selectOption("Raise to at least P0");
  await savePolicy(page);
  await openSection(page, "Overrides");
  await checkPage(page, "account-overrides");
  await clickButton(page, "Reset merge in payments");
  await clickButton(page, "Reset");
  await expect(overrideLists).toHaveText([/Locked, so these are ignored/]);

  await page.goto(`${instance.url}/repositories/${repo.id}/policy`);
  await openSection(page, "Merging");
  await expect(page.getByRole("switch", { name: "Merge pull requests" })).not.toBeChecked();
  await openSection(page, "Reviewers");
  await expect(page.getByLabel("Ignore paths", { exact: true })).toBeDisabled();
  await expect(page.locator("#ignore_paths")).toContainText(
    "The account locks this key, so the value ** in .tribunal.yml is ignored",
  );
  await openSection(page, "Severity");
  await expect(page.locator("#severity_rules")).toContainText("From the account: anything is at least P0");
  await clickButton(page, "Add rule");
  await expect(page.getByRole("group", { name: "Rule 2" })).toBeVisible();
  await checkPage(page, "policy-locked");
});
