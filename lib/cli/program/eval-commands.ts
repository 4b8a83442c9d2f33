import { type Command, Option } from "commander";
import { createEffortOption, parseDollars, parsePositiveInteger } from "./options.ts";

/** Adds the commands that measure review quality. */
export function addEvalCommands(program: Command): void {
  program
    .command("eval")
    .description("score the panel on changes with known defects")
    .argument("[paths...]", "case files, or directories of them (default: the built-in cases)")
    .addOption(createEffortOption())
    .option("--model <name>", "the model to measure (default: the policy's)")
    .option("--match-model <name>", "the model that matches findings to faults")
    .option("--max-usd <dollars>", "maximum cost of this run", parseDollars, 10)
    .option("--answers <dir>", "cache directory for model responses (default: ~/.cache/tribunal/eval)")
    .option("--no-baseline", "do not run a single pass over the diff beside the panel")
    .option("--list", "check the cases and list their defects, with no model call")
    .addOption(new Option("--format <format>", "the report's format").choices(["md", "json"]).default("md"))
    .addHelpText("after", "\nExit status: 0 every case was scored, 2 wrong usage or input, 3 INCOMPLETE")
    .action(async (paths, options) => {
      process.exitCode = await (await import("#/lib/cli/commands/eval.ts")).runEvalCommand(paths, options);
    });

  program
    .command("mine")
    .description("print cases for eval, traced from this repository's fix commits")
    .option("-C <dir>", "run as if started in this directory")
    .option(
      "--grep <pattern>",
      "the extended regular expression that a fix commit's message matches",
      "^(bug ?|hot)?fix|^[^ ]+: fix",
    )
    .option("--limit <count>", "the maximum number of cases", parsePositiveInteger, 20)
    .action(async (options) => (await import("#/lib/cli/commands/mine.ts")).runMineCommand(options));
}
