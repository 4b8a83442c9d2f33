import { checkApp } from "#/lib/cli/doctor/app.ts";
import {
  createFailResult,
  createOkResult,
  createSkipResult,
  createWarnResult,
  type DoctorCheck,
} from "#/lib/cli/doctor/check.ts";
import { checkDataDirectory, checkGit, checkNode } from "#/lib/cli/doctor/machine.ts";
import { checkModels } from "#/lib/cli/doctor/models.ts";
import { checkStore } from "#/lib/cli/doctor/store.ts";
import { readServerEnvironment } from "#/lib/cli/instance.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { type Environment, EnvironmentError } from "#/lib/server/config/environment.ts";
import { readEnvironmentConfig } from "#/lib/server/config/environment-config.ts";
import { buildLocalUrl } from "#/lib/server/config/server-settings.ts";
import { hasInstanceDatabase } from "#/lib/server/open-database.ts";
import { resolveConfiguration } from "#/lib/workflows/instance/configuration.ts";
import { decryptSettings } from "#/lib/workflows/instance/settings.ts";

type DoctorOptions = { format: string; live?: boolean };

/** The command creates no directory and applies no migration. Only `--live` makes billed model calls. */
export async function runDoctorCommand({ format, live: isLive = false }: DoctorOptions): Promise<number> {
  const checks: DoctorCheck[] = [];
  for await (const check of runChecks(isLive)) {
    checks.push(check);
    if (format === "text") console.log(formatCheckLine(check));
  }
  const failedCount = checks.filter(({ status }) => status === "fail").length;
  if (format === "json") console.log(JSON.stringify({ ok: failedCount === 0, checks }, null, 2));
  else
    console.log(
      failedCount === 0 ? "\nNothing failed." : `\n${failedCount} of ${checks.length} checks failed.`,
    );
  return failedCount === 0 ? 0 : 1;
}

async function* runChecks(isLive: boolean): AsyncGenerator<DoctorCheck> {
  yield { name: "Node", ...checkNode() };
  yield { name: "git", ...(await checkGit()) };
  try {
    yield* checkInstance({ ...readServerEnvironment() }, isLive);
  } catch (error) {
    if (!(error instanceof EnvironmentError)) throw error;
    yield {
      name: "Settings",
      ...createFailResult(error.message, "Correct it in the environment or .env, and rerun this command."),
    };
  }
}

async function* checkInstance(environment: Environment, isLive: boolean): AsyncGenerator<DoctorCheck> {
  const { server, unpairedVariables } = environment;
  const environmentConfig = readEnvironmentConfig(environment, buildLocalUrl(server.host, server.port));
  const [unpairedVariable] = unpairedVariables;
  yield {
    name: "Settings",
    ...(unpairedVariable
      ? createWarnResult(
          `${unpairedVariable[0]} is ignored because its paired variable is unset.`,
          `Set ${unpairedVariable[1]} too.`,
        )
      : createOkResult("Valid")),
  };
  yield { name: "Data directory", ...checkDataDirectory(server.dataDir) };
  const { checks, storedSettings } = await checkStore(server);
  yield* checks;

  const configuration = resolveConfiguration(
    environmentConfig,
    storedSettings ?? decryptSettings(null, null),
  );
  const skippedResult = createSkipResult("The stored settings cannot be read.");
  if (isLive && !environmentConfig.app.key && !hasInstanceDatabase(server))
    yield {
      name: "GitHub App",
      ...createSkipResult("There is no instance, and a local review needs no App."),
    };
  else if (storedSettings || environmentConfig.app.key) yield* await checkApp(configuration);
  else yield { name: "GitHub App", ...skippedResult };
  if (storedSettings || environmentConfig.model) yield* checkModels(configuration, isLive);
  else yield { name: "Model key", ...skippedResult };
}

function formatCheckLine({ name, status, found: observation, advice: hint }: DoctorCheck): string {
  const label = status === "fail" ? "FAIL" : status;
  return replaceControlCharacters(
    `${label.padEnd(6)}${name.padEnd(15)}${observation}${hint ? `\n${" ".repeat(21)}${hint}` : ""}`,
  );
}
