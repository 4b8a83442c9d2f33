import { readFile } from "node:fs/promises";
import { RAISE_RATE_SCRIPT, submitInlineComments, TAX_FILES } from "#/test/scenarios/respond/tax-change.ts";
import {
  SIGN_IN_DEFECTS,
  SIGN_IN_FILES,
  SIGN_IN_FIXES,
  SQL_INJECTION_DEFECT,
  UNTESTED_GUARD_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { checkPage, expect, getBotOutput, saveScreenshots, test } from "./support/test.ts";

const FALSE_POSITIVE = {
  snippet: "const results = []",
  title: "The list of results can grow without end",
  category: "memory_leak",
  critic: { opinion: "rejected" },
  judge: { outcome: "drop" },
} as const;

/** Returns the dashboard path that the summary comment of `pull` links to. */
function getTimelinePath(pull) {
  return new URL(/\[Timeline and rulings\]\((.+?)\)/.exec(getBotOutput(pull).summary)[1]).pathname;
}

test("a review updates stage by stage, and every ruling links to the code", async ({
  page,
  instance,
  repo,
}) => {
  const replySignals = {
    contracts: Promise.withResolvers<undefined>(),
    judge: Promise.withResolvers<undefined>(),
  };
  instance.panel.defects = [...SIGN_IN_DEFECTS, FALSE_POSITIVE];
  instance.panel.interceptRequest = ({ role }, { beginResponse }) =>
    replySignals[role] && beginResponse().then(() => replySignals[role].promise);
  const pull = await repo.openPull({ author: "author", title: "Add signing in", files: SIGN_IN_FILES });
  await instance.createSession(page.request, "colleague");
  await expect(async () => {
    const lookupResponse = await page.request.get(
      `${instance.url}/api/v1/repos/${repo.fullName}/pulls/${pull.number}`,
    );
    await expect(lookupResponse).toBeOK();
    await page.goto(`${instance.url}/pulls/${(await lookupResponse.json()).id}`);
  }).toPass();
  const getRoleRow = (name: string) => page.getByRole("listitem", { name, exact: true });
  const getTab = (name: string) => page.getByRole("tab", { name });
  const reviewStatus = page.getByRole("main").getByRole("status").first();
  let loadCount = 0;
  await expect(reviewStatus).toContainText("Reviewing");
  page.on("load", () => loadCount++);

  await expect(getRoleRow("Correctness")).toContainText("A failed response is parsed as data");
  await expect(getRoleRow("Security and API").getByRole("img", { name: "Running" })).toBeVisible();
  await expect(getRoleRow("Critic").getByRole("img", { name: "Not started" })).toBeVisible();
  await checkPage(page, "pull-running");
  replySignals.contracts.resolve(undefined);
  await expect(getRoleRow("Security and API")).toContainText(SQL_INJECTION_DEFECT.title);
  await expect(getRoleRow("Critic")).toContainText("upheld");
  await expect(getRoleRow("Judge").getByRole("img", { name: "Running" })).toBeVisible();
  replySignals.judge.resolve(undefined);
  await expect(reviewStatus).toContainText("Request changes");
  await expect(page.getByText("Request changes, with")).toBeVisible();
  await saveScreenshots(page, "pull-timeline");

  await page.getByRole("button", { name: "Transcript of Security and API" }).click();
  await expect(page.getByRole("dialog")).toContainText(`"title": "${SQL_INJECTION_DEFECT.title}"`);
  await saveScreenshots(page, "pull-transcript");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "What it read" }).click();
  await expect(page.getByRole("dialog")).toContainText("src/auth.guard.ts");
  await saveScreenshots(page, "pull-read");
  await page.keyboard.press("Escape");

  const findingItems = page.getByRole("list", { name: "Findings" }).getByRole("listitem");
  await expect(findingItems.last()).toContainText(FALSE_POSITIVE.title);
  await findingItems.filter({ hasText: FALSE_POSITIVE.title }).getByRole("link").click();
  await expect(page).toHaveURL(/#F-\d$/);
  expect(loadCount).toBe(0);
  await page.reload();
  const droppedFindingCard = page.locator(new URL(page.url()).hash);
  await expect(droppedFindingCard).toContainText(
    /Correctness raised it.*Critic rejected it.*Judge dropped it/s,
  );
  await expect(droppedFindingCard).toBeInViewport();
  await checkPage(page, "pull-findings");

  await droppedFindingCard.getByRole("link", { name: "Show the code" }).click();
  await expect(page).toHaveURL(/\?tab=changes&file=src\/api.service.ts$/);
  await expect(page.locator("code span", { hasText: /^export$/ }).first()).toHaveClass("text-merged");
  await page.getByRole("button", { name: /A failed response is parsed as data/ }).click();
  await checkPage(page, "pull-changes");
  await page.goBack();
  await expect(getTab("Findings")).toHaveAttribute("aria-selected", "true");

  await getTab("Timeline").click();
  await pull.push(SIGN_IN_FIXES);
  await expect(page.getByRole("button", { name: /Iteration 2.*4 fixed/ })).toBeVisible();
  await pull.replyToThread(
    "author",
    getBotOutput(pull).getThreadByTitle(UNTESTED_GUARD_DEFECT.title),
    "The login test covers it.",
  );
  await expect(page.getByRole("button", { name: /Iteration 3 Approve/ })).toBeVisible();
  await expect(page.getByText("The login test covers it.")).toBeVisible();
  await pull.addComment("colleague", "/tribunal dismiss F-8 The name is generated.");
  await expect(page.getByText("colleague dismissed F-8")).toBeVisible();
  await saveScreenshots(page, "pull-story");

  await page.getByRole("button", { name: "Report" }).click();
  const downloadPromise = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Markdown" }).click();
  expect(await readFile(await (await downloadPromise).path(), "utf8")).toMatch(
    /SQL injection.*→ \*\*fixed\*\*/,
  );
});

test("the page shows a response's assessment, patch and commit, and the merge conditions", async ({
  page,
  instance,
  repo,
}) => {
  instance.panel.feedbackScripts = [
    RAISE_RATE_SCRIPT,
    { commentText: "Cache", assessment: { kind: "performance", gain_percent: 2 } },
  ];
  await instance.createSession(page.request, "maintainer");
  const connectUrl = `${instance.url}/api/v1/repositories/${repo.id}/connect`;
  const connectOptions = { mode: "decide", respond: true, merge: true };
  await expect(await page.request.post(connectUrl, { data: connectOptions })).toBeOK();
  const pull = await instance.openReviewedPull(repo, TAX_FILES, {
    branch: "claude/tax",
    title: "Charge `tax`",
  });
  await page.goto(`${instance.url}${getTimelinePath(pull)}?tab=responses`);
  await expect(page.getByText("No responses")).toBeVisible();

  await submitInlineComments(pull, [
    RAISE_RATE_SCRIPT.commentText,
    "Cache the rate <img src=x onerror=alert(1)>",
  ]);
  const [fixResponse, discussionResponse] = [0, 1].map((index) =>
    page.getByRole("list", { name: "Response to colleague" }).nth(index),
  );
  await expect(fixResponse).toContainText(/bug report that holds.*Raise the rate.*rate = 19.*rate = 20/s);
  await expect(fixResponse.getByRole("link", { name: "Open the commit on GitHub" })).toBeVisible();
  await expect(discussionResponse).toContainText(/Discuss.*<img src=x.*gain of 2%/s);
  await checkPage(page, "pull-responses");

  await page.getByRole("tab", { name: "Merge" }).click();
  await expect(
    page.getByRole("listitem").filter({ hasText: "Consent" }).getByRole("img"),
  ).not.toHaveAccessibleName("Met");
  await saveScreenshots(page, "pull-merge");
  await page.getByRole("tab", { name: "Timeline" }).click();
  await page.getByRole("button", { name: /Iteration 2/ }).click();
  await expect(page.getByRole("listitem", { name: "Fixer" })).toContainText("edit src/tax.ts");
  await saveScreenshots(page, "pull-respond-timeline");
});

test("an incomplete review of 700 files shows the reason, and its diff loads one file at a time", async ({
  page,
  instance,
  repo,
}) => {
  const buildFileContent = (fileIndex: number) =>
    `export const item${fileIndex} = describe("a line that fills the brief");\n`.repeat(8);
  const generatedFiles = Array.from({ length: 695 }, (_, fileIndex) => [
    `packages/p${fileIndex % 20}/item-${fileIndex}.ts`,
    buildFileContent(fileIndex),
  ]);
  instance.panel.interceptRequest = ({ role }) => (role === "spec" ? { refusal: true } : undefined);
  const pull = await instance.openReviewedPull(
    repo,
    { ...Object.fromEntries(generatedFiles), ...SIGN_IN_FILES },
    { title: "Split the packages" },
  );
  const diffUrls: string[] = [];
  page.on("request", (request) => request.url().includes("/diff?") && diffUrls.push(request.url()));
  await instance.signIn(page, "triager", getTimelinePath(pull));

  await expect(page.getByRole("main").getByRole("status").first()).toContainText("Incomplete");
  await expect(page.getByText("Why it is incomplete")).toBeVisible();
  await expect(page.getByRole("button", { name: "Override" })).toBeHidden();
  await page.getByRole("button", { name: "All of Security and API" }).click();
  await expect(page.getByRole("listitem", { name: "Security and API" })).toContainText("Part 2");
  await saveScreenshots(page, "pull-incomplete");

  await page.getByRole("tab", { name: "Changes" }).click();
  const fileLinks = page.getByRole("navigation", { name: "Files" }).locator("a");
  await expect(fileLinks).toHaveCount(700);
  await expect(fileLinks.first()).toContainText("P0");
  await expect(page.getByText("localStorage").first()).toBeVisible();
  await saveScreenshots(page, "pull-700");
  for (const key of ["/", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await expect(fileLinks.nth(1)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("navigation", { name: "Files" }).locator(":focus")).toHaveCount(0);
  await page.getByRole("searchbox", { name: "Filter files" }).fill("p14 item-694");
  await expect(fileLinks).toHaveCount(1);
  await fileLinks.click();
  await expect(page.getByText("item694").first()).toBeVisible();
  expect(diffUrls).toHaveLength(2);
});
