import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

const pickFile = (path: keyof typeof SIGN_IN_FILES) => ({ [path]: SIGN_IN_FILES[path] });

const LONG_TITLE = `Guard <b>every</b> route, ${"and the routes beneath those, ".repeat(5)}in src/auth.guard.ts`;

test("a reader searches and filters the history, also by keyboard, and the URL stores the filters", async ({
  page,
  instance,
  repo,
}) => {
  const [unsafePull] = await Promise.all([
    instance.openReviewedPull(repo, SIGN_IN_FILES, { title: "Let customers sign in" }),
    instance.openReviewedPull(repo, { "a.md": "A\n" }, { title: LONG_TITLE, author: "colleague" }),
    repo.openPull({ author: "author", title: "Sketch the checkout", files: { "b.md": "B\n" }, draft: true }),
  ]);
  await unsafePull.merge("maintainer");
  await instance.signIn(page, "triager", `/pulls?repositoryId=${repo.id}`);
  const rows = page.getByRole("list", { name: "Pull requests" }).getByRole("listitem");
  await expect(rows).toHaveCount(3);
  await expect(rows.filter({ hasText: LONG_TITLE })).toContainText("Approve");
  await expect(rows.getByRole("img", { name: "Merged" })).toBeVisible();
  await checkPage(page, "history");

  // The rows are rendered on the server, but the shortcut works only after hydration.
  await expect(async () => {
    await page.keyboard.press("/");
    await expect(page.getByRole("searchbox")).toBeFocused({ timeout: 500 });
  }).toPass();
  await page.keyboard.type("check");
  await expect(rows).toHaveText([/Sketch the checkout.*Not reviewed/]);
  await page.getByRole("button", { name: "Merged unfixed" }).click();
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await saveScreenshots(page, "history-no-match");
  await page.getByRole("searchbox").clear();
  await expect(page).toHaveURL(`${instance.url}/pulls?repositoryId=${repo.id}&mergedUnfixed=true`);
  await page.reload();
  await expect(rows).toHaveText([/Let customers sign in.*2 P0.*Request changes/]);

  await page.getByRole("button", { name: "Merged unfixed" }).click();
  await expect(rows).toHaveCount(3);
  for (const key of "jjk") await page.keyboard.press(key);
  await expect(rows.first().getByRole("link")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/pulls\/\d+$/);
  await page.goto(await instance.getPullPageUrl(page, repo, unsafePull));
  await expect(page.getByRole("tab", { name: "Findings" })).toHaveAttribute("aria-selected", "true");
});

test("the inbox updates live, and an approval there appears on GitHub, in the audit log and in the activity", async ({
  page,
  instance,
  repo,
}) => {
  repo.setRole("contributor", "write");
  await instance.signIn(page, "contributor");
  await expect(page.getByText("Nothing needs attention")).toBeVisible();
  await saveScreenshots(page, "inbox-empty");

  const [heldPull] = await Promise.all([
    instance.openReviewedPull(repo, pickFile("src/auth.guard.ts"), {
      title: LONG_TITLE,
      author: "contributor",
    }),
    instance.openReviewedPull(
      repo,
      { "src/guard.ts": SIGN_IN_FILES["src/auth.guard.ts"] },
      { title: "Expire sessions" },
    ),
  ]);
  instance.panel.interceptRequest = () => ({ text: "No answer." });
  await instance.openReviewedPull(repo, pickFile("src/api.service.ts"), { title: "Fetch the catalogue" });
  await expect(page.getByRole("link", { name: "Inbox 3" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Needs attention" })).toContainText("could not be completed");
  await checkPage(page, "inbox");

  await page.getByRole("radio", { name: "Mine" }).check();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(1);
  await page.getByRole("button", { name: "Post review" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Post review" }).click();
  await expect.poll(() => getBotOutput(heldPull).states).toEqual(["COMMENTED"]);
  await expect(page.getByText("None of your pull requests needs attention")).toBeVisible();

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("button", { name: "Open the menu" }).click();
  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("link", { name: "contributor posted the review" })).toBeVisible();
  await page.setViewportSize({ width: 1280, height: 800 });
  await checkPage(page, "audit");

  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.getByRole("link", { name: "Started iteration 1" })).toHaveCount(3);
  await saveScreenshots(page, "activity");

  await page.getByRole("link", { name: "Insights" }).click();
  await expect(page.locator(".recharts-bar-rectangle path").first()).toBeVisible();
  await saveScreenshots(page, "insights");
});
