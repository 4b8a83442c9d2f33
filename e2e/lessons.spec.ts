import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { checkPage, expect, saveScreenshots, test } from "./support/test.ts";

test("a writer edits and accepts a proposed lesson, adds another, and deletes it", async ({
  page,
  instance,
  repo,
}) => {
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES);
  await pull.addComment(
    "colleague",
    "@tribunal dismiss F-3 the gateway <b>already</b> turns errors into JSON",
  );
  await expect.poll(() => pull.comments.some(({ body }) => body.includes("dismissed by"))).toBe(true);
  await instance.signIn(page, "colleague", `/lessons?repository=${repo.id}&utm_source=mail`);
  await expect(page.getByText("the gateway <b>already</b> turns errors into JSON")).toBeVisible();
  await checkPage(page, "lessons-proposed");

  await page.getByRole("button", { name: /^Edit L-/ }).click();
  await page.getByRole("textbox", { name: "Lesson" }).fill("The gateway turns every error into JSON.");
  await page.getByRole("textbox", { name: "Paths" }).fill("lib/{a,b}/, src\\api");
  await page.getByRole("textbox", { name: "Paths" }).press("Enter");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("“src\\api” contains a backslash")).toBeVisible();
  await saveScreenshots(page, "lessons-edit");
  await page.getByRole("textbox", { name: "Paths" }).press("Backspace");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: /^Accept L-/ }).click();
  await expect(page.getByText("No proposed lessons")).toBeVisible();

  await page.getByRole("button", { name: "New lesson" }).click();
  await page.getByRole("textbox", { name: "Lesson" }).fill("A false start");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Discard" }).click();
  await page.getByRole("button", { name: "New lesson" }).click();
  await expect(page.getByRole("textbox", { name: "Lesson" })).toBeEmpty();
  await page.getByRole("textbox", { name: "Lesson" }).fill("Prices are whole cents.");
  await page.getByRole("button", { name: "Add lesson" }).click();
  const rows = page.getByRole("tabpanel").getByRole("listitem");
  await expect(rows).toHaveText([
    /whole cents.*For every file/,
    /every error into JSON.*lib\/\{a,b\}\/.*by colleague/,
  ]);
  await saveScreenshots(page, "lessons-accepted");

  await rows
    .first()
    .getByRole("button", { name: /^Delete/ })
    .click();
  await page.getByRole("button", { name: "Delete lesson" }).click();
  await expect(rows).toHaveCount(1);
  await expect(rows).toBeFocused();
  await page.getByRole("button", { name: "History" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    /^accepted/,
    /^edited/,
    /^proposed/,
  ]);
  await saveScreenshots(page, "lessons-history");
});

test("an admin adds, edits and deletes an account's lesson", async ({ page, instance, repo }) => {
  await instance.signIn(page, "maintainer", `/lessons?repository=${repo.id}`);
  await page.getByRole("button", { name: "New lesson" }).click();
  await page
    .getByRole("dialog")
    .getByLabel("Repository")
    .selectOption(`All of ${repo.fullName.split("/")[0]}`);
  await page.getByRole("textbox", { name: "Lesson" }).fill("Times are stored in UTC.");
  await checkPage(page, "lessons-account-new");
  await page.getByRole("button", { name: "Add lesson" }).click();
  const rows = page.getByRole("tabpanel").getByRole("listitem");
  await expect(rows).toHaveText([/UTC.*All of .*Private repositories only/]);

  await page.getByRole("button", { name: /^Edit L-/ }).click();
  await page.getByRole("checkbox", { name: /public repositories/ }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(rows).toHaveText([/Includes public repositories/]);
  await saveScreenshots(page, "lessons-account");

  await page.getByRole("button", { name: /^Delete L-/ }).click();
  await page.getByRole("button", { name: "Delete lesson" }).click();
  await expect(page.getByText("No lessons yet")).toBeVisible();
});
