import { readFile } from "node:fs/promises";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { checkPage, expect, test } from "./support/test.ts";

test("a metric in Insights opens its findings, which can be filtered, exported and opened", async ({
  page,
  instance,
  repo,
}) => {
  repo.setRole("manager", "read");
  await instance.signIn(page, "manager", `/insights?repository=${repo.id}`);
  await expect(page.getByText("No reviews in this period")).toBeVisible();
  await expect(page.getByRole("heading", { name: /against the limit/ })).toBeVisible();

  await repo.commitFiles("main", {
    ".tribunal.yml":
      "rules: { id: no-raw-sql, instructions: Bind parameters. }\ncustom_reviewers: { name: privacy, instructions: Log no names. }\n",
    ".cursor/rules/styles.mdc": "---\nglobs: *.css\n---\nUse tokens.\n",
    "greptile.json": "{",
  });
  instance.panel.defects = SIGN_IN_DEFECTS.map((defect) =>
    defect === SQL_INJECTION_DEFECT
      ? { ...defect, finding: { ...defect.finding, rests_on: "no-raw-sql" } }
      : defect,
  );
  const pull = await instance.openReviewedPull(repo, SIGN_IN_FILES, { title: "=1+1" });
  await expect.poll(() => pull.threads.length).toBeGreaterThan(0);
  pull.addReaction("author", pull.threads[0], "THUMBS_DOWN");
  await pull.merge("maintainer");
  // Insights skips a pull request that a sync has locked, and the page does not refresh automatically.
  const loadFindingCounts = async () =>
    (await (await page.request.get(`${instance.url}/api/v1/insights?repositoryId=${repo.id}`)).json())
      .byRepository[0]?.findings;
  await expect.poll(loadFindingCounts).toMatchObject({ stillOpen: 0, thumbsDown: 1 });
  await page.reload();
  await expect(page.getByRole("link", { name: "Thumbs down 1" })).toBeVisible();
  await expect(page.getByRole("cell", { name: "no-raw-sql" })).toBeVisible();
  await expect(page.locator(".recharts-bar-rectangle path").first()).toBeVisible();
  await checkPage(page, "insights-merged");

  const metricLink = page.getByText("P0 and P1 merged unfixed").locator("+ dd a");
  const findingCount = Number(await metricLink.textContent());
  expect(findingCount).toBeGreaterThan(2);
  await metricLink.click();
  const rows = page.getByRole("list", { name: "Findings" }).getByRole("listitem");
  await expect(rows).toHaveText(Array(findingCount).fill(/Merged unfixed/));
  await checkPage(page, "findings");

  await page.getByLabel("Severity").selectOption("P0");
  await expect(page).toHaveURL(/severity=P0&/);
  await page.reload();
  await expect(rows).toHaveCount(2);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  const [, ...csvRows] = (await readFile(await download.path(), "utf8")).trim().split("\r\n");
  expect(csvRows).toEqual(Array(2).fill(expect.stringContaining(",'=1+1,merged,")));

  await page.getByRole("searchbox").fill("absent");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await page.getByLabel("Reaction").selectOption("Thumbs down");
  await expect(rows).toHaveCount(1);
  await rows.getByRole("link").click();
  await expect(page).toHaveURL(/\/pulls\/\d+#F-\d+$/);

  await page.getByRole("tab", { name: "Timeline" }).click();
  await expect(page.getByRole("listitem", { name: "Privacy (custom)" })).toBeVisible();
  await page.getByRole("button", { name: "What it read" }).click();
  await expect(page.getByRole("dialog")).toContainText(
    /Rules applied.*no-raw-sql.*Rules omitted.*greptile\.json.*line 1/s,
  );
  await checkPage(page, "pull-rules");

  await page.goto(`${instance.url}/findings?repositoryId=${repo.id}`);
  await page.getByRole("button", { name: "Group by rule" }).click();
  await page.getByRole("row", { name: "no-raw-sql" }).getByRole("link").first().click();
  await expect(rows).toHaveText([/Rests on no-raw-sql/]);
  await checkPage(page, "findings-by-rule");
});

test("the API reference documents a route without cross-origin requests", async ({ page, instance }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(`${instance.url}/api/docs`);
  await page.getByText("List findings across repositories").click();
  await expect(page.getByText("A file or directory path, relative to the repository root")).toBeVisible();
  await checkPage(page, "api-reference");
  expect([...origins]).toEqual([instance.url]);
});
