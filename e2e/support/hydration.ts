import { expect, type Page } from "@playwright/test";

const patchedPages = new WeakSet<Page>();

/** Waits until React has hydrated `page`, because its controls ignore input until then. Skips non-Next.js pages. */
export async function waitForHydration(page: Page) {
  // `waitForFunction` would inject Playwright's helper script a second time. `page.evaluate` rejects during a
  // navigation, so `toPass` retries it.
  await expect(() => page.evaluate(pollUntilHydrated)).toPass({ timeout: 60_000 });
}

async function pollUntilHydrated() {
  if (!document.querySelector('script[src^="/_next/"]')) return;
  const isHydrated = () =>
    // Next adds this element in an effect of the root component.
    document.querySelector("next-route-announcer") &&
    [...document.querySelectorAll("button")].every((button) =>
      Object.keys(button).some((key) => key.startsWith("__reactProps")),
    );
  while (!isHydrated()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** Makes `page.goto` and `page.reload` wait for hydration. */
export function awaitHydrationOnNavigation(page: Page) {
  if (patchedPages.has(page)) return;
  patchedPages.add(page);
  for (const method of ["goto", "reload"]) {
    const navigate = page[method].bind(page);
    page[method] = async (...args) => {
      const response = await navigate(...args);
      await waitForHydration(page);
      return response;
    };
  }
}
