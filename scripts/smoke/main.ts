import { Command, CommanderError, InvalidArgumentError } from "commander";
import { EXIT_STATUS, reportCliError } from "#/lib/cli/exit.ts";
import { readServerEnvironment } from "#/lib/cli/instance.ts";
import { runSmoke } from "./run-smoke.ts";
import { readSmokeSettings, type SmokeOptions } from "./settings.ts";

const POLL_INTERVAL_MS = 3000;

function parseNumericOption(text: string): number {
  const optionValue = Number(text);
  if (!(optionValue >= 0.01 && optionValue <= 1000))
    throw new InvalidArgumentError(`Expected a number from 0.01 to 1000, got "${text}".`);
  return optionValue;
}

async function runCommand(options: SmokeOptions): Promise<void> {
  // This loads .env into process.env, and applies the proxy variables.
  readServerEnvironment();
  const settings = readSmokeSettings(options, process.env);
  const interruptController = new AbortController();
  // The listeners remain registered, so that a repeated signal does not abort the cleanup.
  for (const signalName of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signalName, () => interruptController.abort());
  process.stdout.on("error", () => interruptController.abort());
  process.exitCode = await runSmoke(settings, {
    interruptSignal: interruptController.signal,
    pollIntervalMs: POLL_INTERVAL_MS,
    printLine: console.log,
  });
}

await new Command("npm run smoke --")
  .description("Tests Tribunal's assumptions about GitHub and the model provider on one real pull request")
  .option("--scratch-repository <owner/name>", "the repository to write to (required)")
  .option("--max-usd <dollars>", "maximum cost of the pull request's model calls", parseNumericOption, 5)
  .option("--timeout-minutes <minutes>", "maximum duration before the cleanup starts", parseNumericOption, 20)
  .addHelpText(
    "after",
    "\nExit status: 0 all passed, 1 a check failed, 2 invalid usage or settings, 3 not all checked",
  )
  .exitOverride()
  .action(runCommand)
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode =
      error instanceof CommanderError ? error.exitCode && EXIT_STATUS.USAGE : reportCliError(error);
  });
// An interrupted model check can leave a request open.
process.exit();
