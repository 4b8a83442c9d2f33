import { defineConfig } from "@playwright/test";

const OWN_SERVER_TESTS = ["demo.spec.ts", "setup.spec.ts"];

export default defineConfig({
  testDir: "e2e",
  outputDir: ".cache/e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  // Node loads these modules itself, which is faster than compiling them with Babel.
  build: { external: ["**/{lib,db,test}/**"] },
  workers: 2,
  projects: [
    // One worker runs these, because a second one would start and warm up another server.
    { name: "shared server", testIgnore: OWN_SERVER_TESTS, workers: 1 },
    { name: "own server", testMatch: OWN_SERVER_TESTS, workers: 1 },
  ],
  timeout: 240_000,
  maxFailures: 3,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
  },
});
