import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type axe from "axe-core";

type AxeWithInternals = typeof axe & { _audit: { rules: axe.Rule[] } };

const AXE_SOURCE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** Runs axe's serious and critical rules on `page`, and describes each violation. */
export async function listSeriousViolations(page: Page): Promise<string[]> {
  await ensureAxeLoaded(page);
  // The result is reduced in the page, because serializing all of it takes longer than the analysis.
  return page.evaluate(async () => {
    const { axe } = window as unknown as { axe: AxeWithInternals };
    // A running transition distorts the contrast.
    while (document.getAnimations().some((animation) => animation instanceof CSSTransition))
      await new Promise(requestAnimationFrame);
    const minorRules = axe._audit.rules.filter(({ impact }) => impact === "minor" || impact === "moderate");
    const { violations } = await axe.run(
      // A modal dialog covers the page and hides it from assistive technology.
      { exclude: "body:has([role=dialog]) > [data-aria-hidden]" },
      {
        resultTypes: ["violations"],
        selectors: false,
        rules: Object.fromEntries(minorRules.map(({ id }) => [id, { enabled: false }])),
        // Only an experimental rule and a moderate one need preloaded files.
        preload: false,
      },
    );
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
    );
  });
}

/** Loads axe into `page` over CDP. `page.evaluate` would use `eval`, whose code V8 does not reuse across documents. */
async function ensureAxeLoaded(page: Page) {
  // Axe stays loaded across client-side navigations.
  if (await page.evaluate(() => "axe" in window)) return;
  const session = await page.context().newCDPSession(page);
  await session.send("Runtime.evaluate", { expression: AXE_SOURCE });
  await session.detach();
}
