import { type Command, Option } from "commander";

/** Adds the commands that run and administer an instance. */
export function addInstanceCommands(program: Command): void {
  program
    .command("serve")
    .description("run the web app and a worker")
    .action(async () => (await import("#/lib/cli/commands/serve.ts")).runServeCommand());

  program
    .command("serve-worker", { hidden: true })
    .description("run the worker of the server at this URL; serve runs this on Postgres")
    .argument("<url>")
    .action(async (url) => (await import("#/lib/cli/commands/serve.ts")).runServeWorkerCommand(url));

  program
    .command("worker")
    .description("run a standalone worker on the database at DATABASE_URL")
    .action(async () => (await import("#/lib/cli/commands/serve.ts")).runWorkerCommand());

  program
    .command("setup-link")
    .description("print a one-time link for setting this instance up, or for becoming its owner again")
    .action(async () => (await import("#/lib/cli/commands/setup-link.ts")).runSetupLinkCommand());

  program
    .command("doctor")
    .description("check this instance's requirements, and print a fix for each failure")
    .option("--live", "also test tool calls, structured output and caching, for a few cents for each model")
    .addOption(
      new Option("--format <format>", "the output's format").choices(["text", "json"]).default("text"),
    )
    .addHelpText("after", "\nExit status: 0 nothing failed, 1 a check failed")
    .action(async (options) => {
      process.exitCode = await (await import("#/lib/cli/commands/doctor.ts")).runDoctorCommand(options);
    });

  program
    .command("backup")
    .description("back up a running or stopped instance to one file, without its secret key")
    .argument("[file]", "a new file, or - for standard output (default: tribunal-TIME.backup.gz)")
    .action(async (file) => (await import("#/lib/cli/commands/backup.ts")).runBackupCommand(file));

  program
    .command("restore")
    .description("load a backup into an empty database, embedded or at DATABASE_URL")
    .argument("<file>", "the backup, or - for standard input")
    .action(async (file) => (await import("#/lib/cli/commands/restore.ts")).runRestoreCommand(file));

  program
    .command("reset-key")
    .description("replace a lost secret key, deleting the secrets that it encrypted")
    .option("--yes", "apply the reset (default: only list what would be deleted)")
    .action(async (options) => (await import("#/lib/cli/commands/reset-key.ts")).runResetKeyCommand(options));
}
