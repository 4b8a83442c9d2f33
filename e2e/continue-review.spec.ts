import {
  listPostedDefects,
  OUTPUT_PRICED_POLICY,
  PART_DEFECTS,
  THREE_PART_FILES,
  UNIFORM_USAGE,
} from "#/test/scenarios/review/three-part-change.ts";
import { isRepositorySwept } from "#/test/support/test-environment.ts";
import {
  checkPage,
  expect,
  getBotOutput,
  OUTPUT_PRICED_MODEL,
  RESERVED_ACCOUNTS,
  test,
} from "./support/test.ts";

test("only an admin continues a review that a spending limit stopped, within the monthly limit", async ({
  page,
  request,
  instance,
}) => {
  // With a P0 the review requests changes, so the instance's `hold` policy does not apply.
  instance.panel.defects = PART_DEFECTS.map((defect) => ({ ...defect, category: "security_vulnerability" }));
  instance.panel.usage = UNIFORM_USAGE;
  const repo = await instance.createRepository(`${RESERVED_ACCOUNTS.spendingLimit}/shop`);
  await expect.poll(() => isRepositorySwept(instance.github, repo), { intervals: [20] }).toBe(true);
  await instance.createSession(request, "maintainer");
  const { model_prices: _, ...panelPolicy } = OUTPUT_PRICED_POLICY;
  const policyUpdate = { baseVersion: null, values: { ...panelPolicy, model: OUTPUT_PRICED_MODEL } };
  for (const [path, requestBody] of [
    [`/accounts/${repo.ownerId}/policy`, policyUpdate],
    [`/instance/accounts/${repo.ownerId}/limits`, { max_usd_per_pull: 5 }],
  ])
    await expect(await request.put(`${instance.url}/api/v1${path}`, { data: requestBody })).toBeOK();
  const pull = await instance.openReviewedPull(repo, THREE_PART_FILES);
  const mainRegion = page.getByRole("main");
  const continueButton = mainRegion.getByRole("button", { name: "Continue", exact: true });

  await instance.createSession(page.request, "colleague");
  const pullPageUrl = await instance.getPullPageUrl(page, repo, pull);
  await page.goto(pullPageUrl);
  await expect(mainRegion).toContainText(/Finishing would cost about \$6\.\d\d\. An admin/);
  await expect(continueButton).toHaveCount(0);

  await instance.signIn(page, "maintainer", new URL(pullPageUrl).pathname);
  await continueButton.click();
  const dialog = page.getByRole("dialog");
  const amountInput = dialog.getByLabel("Extra budget (USD)");
  const suggestedAmount = await amountInput.inputValue();
  await amountInput.fill("500");
  await expect(dialog).toContainText("left of the monthly limit of $200.00");
  expect(listPostedDefects(pull)).toEqual(["auth"]);
  expect(getBotOutput(pull).check.conclusion).toBe("action_required");

  await amountInput.fill(suggestedAmount);
  await expect(dialog).not.toContainText("left of the monthly limit");
  await checkPage(page, "act-continue");
  await dialog.getByRole("button", { name: "Continue", exact: true }).click();

  await expect.poll(() => listPostedDefects(pull).toSorted()).toEqual(["auth", "cart", "test"]);
  await expect(mainRegion).toContainText("The decision on");
  await expect(continueButton).toHaveCount(0);
  expect(instance.model.calls.filter((call) => call.request.model === OUTPUT_PRICED_MODEL)).toHaveLength(9);
});
