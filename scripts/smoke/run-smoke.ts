import { randomBytes } from "node:crypto";
import { addAbortListener } from "node:events";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database } from "#/db/database.ts";
import { modelCall } from "#/db/schema/index.ts";
import { createUserApi } from "#/lib/adapters/github/user.ts";
import { checkModels } from "#/lib/cli/doctor/models.ts";
import { formatErrorLine } from "#/lib/cli/instance.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { listConfiguredSecrets, maskLogText } from "#/lib/server/observability/log.ts";
import { createRuntime, type Runtime } from "#/lib/server/runtime.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { checkAccess } from "./check-access.ts";
import { checkCommitWrites } from "./check-commit-writes.ts";
import { checkLifecycle } from "./check-lifecycle.ts";
import { checkReviewWrites } from "./check-review-writes.ts";
import { expectOnGitHub, type SmokeContext } from "./context.ts";
import { createSmokeEnvironment } from "./create-environment.ts";
import { recordModelResults } from "./model-results.ts";
import { waitUntilIdle } from "./poll-runtime.ts";
import { PrerequisiteError, SmokeReport } from "./report.ts";
import { type CleanupTask, openScratchPull } from "./scratch-pull.ts";
import type { SmokeSettings } from "./settings.ts";

type RunOptions = {
  interruptSignal: AbortSignal;
  pollIntervalMs: number;
  printLine(line: string): void;
  /** An empty database, which the run closes. The default is an embedded one in a temporary directory. */
  database?: Database;
};

/** Returns the exit status. Throws a `UsageError` before any write if a credential or the repository is unsuitable. */
export async function runSmoke(settings: SmokeSettings, options: RunOptions): Promise<number> {
  const { interruptSignal, pollIntervalMs, printLine, database } = options;
  const signal = AbortSignal.any([
    interruptSignal,
    AbortSignal.timeout(Math.ceil(settings.timeoutMinutes * 60_000)),
  ]);
  const installationId = await checkAccess(settings);
  const runName = `tribunal-smoke-${randomBytes(4).toString("hex")}`;
  await using dataDirectory = await mkdtempDisposable(join(tmpdir(), "tribunal-smoke-"));
  const environment = createSmokeEnvironment(settings, dataDirectory.path, runName);
  const runtime = await createRuntime(environment, undefined, database);
  const secrets = new Set([
    settings.userToken,
    ...listConfiguredSecrets(environment.server, runtime.configuration.getCurrent()),
  ]);
  const report = new SmokeReport(
    (line) => printLine(replaceControlCharacters(maskLogText(line, secrets))),
    signal,
  );

  const cleanupTasks: CleanupTask[] = [];
  let stopReason = "The run stopped before this assumption was checked.";
  try {
    const services = runtime.services as Services;
    await checkModelAssumptions(runtime, report, signal);
    // The first sweep connects the repository. A pull request that is opened earlier would be in the backlog.
    await waitUntilIdle(services, signal);
    const userApi = createUserApi(settings.app.apiUrl, settings.userToken);
    const pull = await openScratchPull(userApi, settings.repository, runName, cleanupTasks);
    report.printLine(`Opened ${pull.url}`);
    const installation = await services.github.getInstallation(installationId);
    await checkPullAssumptions({ report, services, installation, userApi, pull, signal, pollIntervalMs });
  } catch (error) {
    if (error instanceof PrerequisiteError) stopReason = error.message;
    else if (interruptSignal.aborted) stopReason = "The run was interrupted.";
    else if (signal.aborted)
      stopReason = `The run timed out after ${settings.timeoutMinutes} minutes (--timeout-minutes).`;
    else report.recordError(formatErrorLine(error));
  }

  // The runtime stops first, so that no job writes during the cleanup.
  cleanupTasks.push({
    description: "stop the runtime",
    runCleanup: () => printCost(runtime, report).finally(runtime.close),
  });
  for (const { description, runCleanup } of cleanupTasks.toReversed())
    await runCleanup().catch((error) =>
      report.recordError(`Could not ${description}: ${formatErrorLine(error)}`),
    );
  return report.finishRun(stopReason);
}

async function checkModelAssumptions(
  runtime: Runtime,
  report: SmokeReport,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  // The calls of `doctor --live` take no signal.
  const abortRejection = Promise.withResolvers<never>();
  using _listener = addAbortListener(signal, () => abortRejection.reject(signal.reason));
  const checks = await Promise.race([
    Array.fromAsync(checkModels(runtime.configuration.getCurrent(), true)),
    abortRejection.promise,
  ]);
  if (!recordModelResults(report, checks))
    throw new PrerequisiteError("Prerequisite model-access did not pass.");
}

async function checkPullAssumptions(context: SmokeContext): Promise<void> {
  await context.report.requireAssumption("pull-query", () =>
    expectOnGitHub(context, context.pull.headCommit, ({ head }) => head),
  );
  await checkReviewWrites(context);
  await checkCommitWrites(context);
  await checkLifecycle(context);
}

async function printCost({ db }: Runtime, report: SmokeReport): Promise<void> {
  const calls = await db.select({ cost: modelCall.cost }).from(modelCall);
  const costUsd = calls.reduce((sum, { cost }) => sum + cost, 0) / 1e6;
  report.printLine(`The pull request cost $${costUsd.toFixed(2)} in ${calls.length} model calls.`);
}
