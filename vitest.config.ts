import { availableParallelism } from "node:os";
import { defineConfig, type Plugin } from "vitest/config";

/** These load the embedded database even in a run on Postgres, which makes every later fork of the worker slower. */
const ISOLATED_TESTS = ["test/workflows/instance/backup.test.ts"];

/**
 * Removes the export condition "development", which selects the slow debug builds of graphql and micromark. Vitest
 * appends it to any `resolve.conditions` option, so only a plugin can remove it.
 */
const productionBuildsPlugin: Plugin = {
  name: "production-builds",
  configEnvironment(_name, config) {
    config.resolve = { ...config.resolve, conditions: ["node"] };
  },
};

const shared = {
  plugins: [productionBuildsPlugin],
  test: {
    // These timeouts only detect hangs, so they allow for a machine that is several times slower.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 90_000 } },
    // Otherwise many hanging tests would exceed CI's timeout before any is reported.
    bail: 10,
    // Node loads the modules itself, which saves the transform step of Vite. So `vi.mock` is unavailable.
    experimental: { viteModuleRunner: false, nodeLoader: false },
  },
};

export default defineConfig({
  test: {
    globalSetup: ["test/support/global-setup.ts", "test/support/database-server.ts"],
    // Scenarios often wait for I/O, so one more worker than cores keeps every core busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // A new process would compile the embedded database and the fakes' schemas again for every file.
      { name: "together", include: ["test/**/*.test.ts"], exclude: ISOLATED_TESTS, isolate: false },
      { name: "alone", include: ISOLATED_TESTS },
    ].map((project) => ({ ...shared, test: { ...shared.test, ...project } })),
  },
});
