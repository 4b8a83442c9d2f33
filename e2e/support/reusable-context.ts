import type { BrowserContext } from "@playwright/test";
import { awaitHydrationOnNavigation } from "./hydration.ts";

export type ReusableContext = { context: BrowserContext; reset(): Promise<void> };

/**
 * Prepares `context` to be shared by consecutive tests, because a new one downloads and compiles every script again.
 * `reset` removes the dashboard's client state, which is in cookies and in each page's sessionStorage.
 */
export async function createReusableContext(context: BrowserContext): Promise<ReusableContext> {
  // Keeps the renderer process, and so its compiled scripts, alive between tests.
  const idlePage = context.pages()[0] ?? (await context.newPage());
  context.on("page", awaitHydrationOnNavigation);
  return {
    context,
    async reset() {
      for (const page of context.pages()) if (page !== idlePage) await page.close();
      await context.clearCookies();
      await context.setOffline(false);
    },
  };
}
