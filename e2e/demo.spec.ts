import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawnDemo } from "#/test/demo/spawn-demo.ts";
import { expect, test } from "./support/test.ts";

test("the demo has seed data, runs a live review, accepts an override and cleans up on exit", async ({
  page,
}) => {
  test.setTimeout(300_000);
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "demo-"));
  const demoProcess = spawnDemo(["--history-seconds=0"], {
    TMPDIR: temporaryDirectory,
    DATABASE_URL: "invalid",
    TEST_DATABASE_URL: "invalid",
  });
  try {
    const url = await demoProcess.urlPromise;
    const fetchJson = async (path: string) => (await page.request.get(`${url}/api/v1${path}`)).json();
    await page.goto(url);
    await page.getByRole("button", { name: "Continue with GitHub" }).click();
    await expect(page.getByText("Allow partial refunds").first()).toBeVisible();
    await expect(page.getByText("GitHub is simulated")).toBeVisible();

    const inboxKinds = (await fetchJson("/inbox")).items.map(({ holds }) => holds[0]?.of ?? "attention");
    expect(inboxKinds.toSorted()).toEqual(["attention", "fixes", "review"]);
    for (const path of ["/audit", "/deliveries", "/notifications", "/lessons", "/findings?reaction=thumbsUp"])
      expect((await fetchJson(path)).items.length, path).toBeGreaterThan(0);
    expect((await fetchJson("/insights")).byRule.map(({ name }) => name)).toContain("bind-sql-parameters");
    expect((await fetchJson("/pulls?search=badge")).items).toMatchObject([{ state: "merged" }]);
    await expect
      .poll(async () => (await fetchJson("/pulls")).items[0])
      .toMatchObject({ title: "Export invoices as CSV", work: "review" });

    const [{ id }] = (await fetchJson("/pulls?search=coupon")).items;
    const { head, url: gitHubUrl } = await fetchJson(`/pulls/${id}`);
    const action = { kind: "override", decision: "APPROVE", reason: "Only staff have codes." };
    await page.request.post(`${url}/api/v1/pulls/${id}/acts`, { data: { head, action } });
    await expect(async () => {
      await page.goto(gitHubUrl);
      expect(await page.textContent("body")).toMatch(
        /GitHub is simulated.*reviewed: approved.*Only staff have codes/s,
      );
    }).toPass();
  } finally {
    await page.close();
    demoProcess.sendInterrupt();
  }
  expect(await demoProcess.exitCodePromise).toBe(0);
  expect(readdirSync(temporaryDirectory)).toEqual([]);
});
