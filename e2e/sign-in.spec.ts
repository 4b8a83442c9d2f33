import { waitForHydration } from "./support/hydration.ts";
import { checkPage, expect, saveScreenshots, test } from "./support/test.ts";

test("a visitor signs in with GitHub, is redirected to the requested page, and signs out", async ({
  page,
  instance,
  repo: _,
  browserErrors,
}) => {
  await page.goto(`${instance.url}/settings/tokens`);
  await expect(page.getByRole("heading", { name: "Sign in to Tribunal" })).toBeVisible();
  const fontFaceCount = await page.evaluate(() =>
    document.fonts.load(getComputedStyle(document.body).font).then(({ length }) => length),
  );
  expect(fontFaceCount, "the page bundles its font").toBeGreaterThan(0);
  await saveScreenshots(page, "sign-in");

  await page.getByRole("button", { name: "Continue with GitHub" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("GitHub did not sign you in")).toBeVisible();
  await checkPage(page, "sign-in-refused");

  await page.goto(`${instance.url}/settings/tokens`);
  await page.getByRole("button", { name: "Continue with GitHub" }).click();
  await page.getByRole("button", { name: "colleague" }).click();
  await expect(page.getByRole("heading", { name: "Personal tokens" })).toBeVisible();
  await waitForHydration(page);
  await expect(page.getByRole("link", { name: "Instance" })).toHaveCount(0);

  await page.getByRole("button", { name: "Account: colleague" }).click();
  await saveScreenshots(page, "user-menu");
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  async function signOut() {
    await page.getByRole("button", { name: "Account: colleague" }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
  }
  await page.context().setOffline(true);
  await signOut();
  await expect(page.getByText("You are still signed in")).toBeVisible();
  await page.context().setOffline(false);
  await signOut();
  // An in-flight request can receive a 401 and redirect first, which adds the `next` query parameter.
  await expect(page).toHaveURL(/\/sign-in(\?|$)/);
  expect((await page.request.get(`${instance.url}/api/v1/me`)).status()).toBe(401);
  expect(browserErrors.splice(0).filter((text) => !text.includes("net::ERR_"))).toEqual([]);
});

test("a personal token is shown once, works, and stops working when revoked", async ({
  page,
  request,
  instance,
  repo: _,
}) => {
  await instance.signIn(page, "author", "/settings/tokens");
  await expect(page.getByText("No tokens yet")).toBeVisible();
  await saveScreenshots(page, "tokens-empty");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Release script");
  await checkPage(page, "tokens-new");
  await page.getByRole("button", { name: "Create token" }).click();
  const token = await page.getByRole("dialog").getByText(/^trb_/).innerText();
  await saveScreenshots(page, "tokens-created");
  const fetchStatusWithToken = async () =>
    (
      await request.get(`${instance.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } })
    ).status();
  expect(await fetchStatusWithToken()).toBe(200);

  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByText(token)).toHaveCount(0);
  await checkPage(page, "tokens");
  await page.getByRole("button", { name: "Revoke Release script" }).click();
  await page.getByRole("button", { name: "Revoke token" }).click();
  await expect(page.getByText("No tokens yet")).toBeVisible();
  await expect(page.getByRole("main")).toBeFocused();
  expect(await fetchStatusWithToken()).toBe(401);
});
