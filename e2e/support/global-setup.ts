import setUpTestRun from "#/test/support/global-setup.ts";
import { ensureChromium } from "./chromium.ts";

export default function setUpBrowserTests(): () => void {
  ensureChromium();
  return setUpTestRun();
}
