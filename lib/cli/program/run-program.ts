import { Command, CommanderError } from "commander";
import { EXIT_STATUS, reportCliError } from "#/lib/cli/exit.ts";
import { applyProxyVariables } from "#/lib/server/config/proxy.ts";
import manifest from "#/package.json" with { type: "json" };
import { addEvalCommands } from "./eval-commands.ts";
import { addInstanceCommands } from "./instance-commands.ts";
import { addReviewCommands } from "./review-commands.ts";

/** Runs the command in `args` and sets `process.exitCode`. Commands are imported lazily to keep startup fast. */
export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("tribunal")
    .description("Reviews changes with a panel: five reviewers, a critic and a judge")
    .version(manifest.version)
    .hook("preAction", () => applyProxyVariables())
    .exitOverride();
  addReviewCommands(program);
  addEvalCommands(program);
  addInstanceCommands(program);

  await program.parseAsync(args, { from: "user" }).catch((error: unknown) => {
    process.exitCode =
      error instanceof CommanderError ? error.exitCode && EXIT_STATUS.USAGE : reportCliError(error);
  });
}
