import { readServerSettings } from "#/lib/server/config/server-settings.ts";
import { EnvironmentError } from "#/lib/server/config/variables.ts";
import { setCurrentRuntime } from "#/lib/server/current-runtime.ts";
import { startWebServer } from "#/lib/server/http/web.ts";
import { ensureTargets } from "#/scripts/build/ensure.mjs";
import { createTestEnvironment } from "#/test/support/test-environment.ts";
import { createGitHubSite, DEMO_BANNER_TEXT } from "./github-site.ts";
import { startLiveReviewsOnSignIn } from "./live-reviews.ts";
import { MODEL_SCRIPT, simulateModelLatency } from "./model-script.ts";
import { seedDemoData } from "./seed-data.ts";

const HIGH_RATE_LIMITS = { creationsPerMinute: 1e6, restPointsPerMinute: 1e6, graphqlPointsPerMinute: 1e6 };

/**
 * Seeds a temporary database while the web app is built, and then serves the app on `PORT` from the same runtime until
 * SIGINT. Optional samples are skipped once the process uptime exceeds `historySeconds`.
 */
export async function runDemo({ PORT, historySeconds }: { PORT?: string; historySeconds: number }) {
  let stopJobs = async () => {};
  // Running jobs must end before their data directory is removed.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => stopJobs().then(() => process.exit(0)));

  try {
    const webServer = await startWebServer("127.0.0.1", readServerSettings({ PORT }).port);
    const { url } = webServer;
    console.error("Reviewing the sample pull requests…");
    const [{ environment, demoData }] = await Promise.all([
      createSeededEnvironment(url, historySeconds),
      ensureTargets(["web"]),
    ]);
    const { runtime } = demoData;
    stopJobs = runtime.jobs.stop;

    environment.github.app.callbackUrls.push(
      ...[url, url.replace("127.0.0.1", "localhost")].map((origin) => `${origin}/api/auth/callback/github`),
    );
    simulateModelLatency(environment.panel);
    startLiveReviewsOnSignIn(environment.github, demoData);
    setCurrentRuntime(runtime);
    await webServer.attachRuntime(runtime);
    console.log(
      `\nThe demo is at ${url}\n\n${DEMO_BANNER_TEXT}\nSigning in starts a review, at the top of Pull requests. Ctrl-C stops the demo and deletes its data.`,
    );
  } catch (error) {
    const isEnvironmentError = error instanceof EnvironmentError;
    console.error(isEnvironmentError ? error.message : error);
    process.exit(isEnvironmentError ? 2 : 1);
  }
}

async function createSeededEnvironment(url: string, historySeconds: number) {
  const environment = await createTestEnvironment({
    ...MODEL_SCRIPT,
    policy: { mode: undefined },
    env: { TRIBUNAL_BANNER: DEMO_BANNER_TEXT },
    github: { limits: HIGH_RATE_LIMITS, servePage: createGitHubSite(url) },
  });
  const demoData = await seedDemoData(environment, url, historySeconds);
  const violations = [...environment.github.violations, ...environment.model.violations];
  if (violations.length > 0) throw new Error(`The fakes recorded violations:\n${violations.join("\n")}`);
  return { environment, demoData };
}
