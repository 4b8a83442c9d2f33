import { expect, onTestFinished, test } from "vitest";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import { createTestEnvironment } from "#/test/support/test-environment.ts";

test("a server without a worker fetches the App's identity before the first webhook", async () => {
  const { env, github, close } = await createTestEnvironment();
  const runtime = await createRuntime(readEnvironment(env), undefined, undefined, { shouldRunWorker: false });
  onTestFinished(() => runtime.close().then(close));

  await expect.poll(() => github.requests.map(({ path }) => path)).toEqual([expect.stringMatching(/\/app$/)]);
});
