import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type LaunchOptions } from "@playwright/test";

/** The headless shell is preferred, because the full browser builds a window for each test. */
const EXECUTABLE_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

const V8_FLAGS = [
  // Each page load has its own CSP nonce, and so misses V8's in-memory cache of compiled scripts.
  // Eager compilation puts every function into the code cache on disk instead.
  "--no-lazy",
  // A page is open for seconds, so optimization benefits only the most frequently called functions.
  "--invocation-count-for-maglev=10000",
  "--invocation-count-for-turbofan=50000",
];

export function getLaunchOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [
      "--disable-background-networking",
      "--disable-gpu",
      // The pages of a context share one renderer process, and so the compiled scripts of Playwright and axe.
      "--renderer-process-limit=1",
      "--disable-site-isolation-trials",
      `--js-flags=${V8_FLAGS.join(" ")}`,
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  };
}

export function ensureChromium(): void {
  if (!findChromium()) execFileSync("scripts/install-chromium", { stdio: "inherit" });
}

function findChromium(): string | undefined {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  const candidatePaths = EXECUTABLE_NAMES.flatMap((name) =>
    directories.map((directory) => join(directory, name)),
  );
  return [...candidatePaths, chromium.executablePath()].find(existsSync);
}
