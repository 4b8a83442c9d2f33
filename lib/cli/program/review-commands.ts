import { type Command, Option } from "commander";
import { createEffortOption, parseDollars, parseFailOn, parseNonNegativeNumber } from "./options.ts";

/** Adds the commands that developers and coding agents run in a repository. */
export function addReviewCommands(program: Command): void {
  addScopedCommand(program, "review")
    .description("review a change (default: what is staged, else uncommitted changes, else the branch)")
    .option(
      "--skip <reviewers>",
      "reviewers to skip, such as performance,spec",
      (value, previousValue?: string) => (previousValue ? `${previousValue},${value}` : value),
    )
    .option("--model <name>", "the model for every role (default: the policy's)")
    .option(
      "--max-usd <dollars>",
      "maximum cost of this review (default: the policy's max_usd_per_iteration)",
      parseDollars,
    )
    .addOption(
      new Option("--format <format>", "the report's format (default: text on a terminal, else md)").choices([
        "md",
        "json",
        "sarif",
        "text",
        "github",
      ]),
    )
    .option(
      "--fail-on <severity>",
      "the lowest severity that gives exit status 1: p0, p1 or never",
      parseFailOn,
      "p1",
    )
    .option("--apply", "write the committable suggestions to the working tree")
    .option("--no-cache", "neither read nor store cached model responses")
    .addHelpText("after", "\nExit status: 0 PASS, 1 NEEDS_CHANGES, 2 wrong usage or input, 3 INCOMPLETE")
    .action(async (paths, options) => {
      process.exitCode = await (await import("#/lib/cli/commands/review.ts")).runReviewCommand(
        paths,
        options,
      );
    });

  addScopedCommand(program, "context")
    .description("print the panel's input, with no model call")
    .option("--budget <tokens>", "maximum tokens of code outside the diff", parseNonNegativeNumber)
    .addOption(new Option("--format <format>", "the output's format").choices(["md", "json"]).default("md"))
    .action(async (paths, options) =>
      (await import("#/lib/cli/commands/context.ts")).runContextCommand(paths, options),
    );

  program
    .command("findings")
    .description("print a pull request's open findings from an instance, with no model call")
    .argument("[pull]", "a number, owner/name#number or a URL (default: the current branch's pull request)")
    .option("-C <dir>", "run as if started in this directory")
    .addOption(
      new Option("--format <format>", "the output's format")
        .choices(["text", "json", "prompt"])
        .default("text"),
    )
    .addHelpText("after", "\nRequires TRIBUNAL_URL and TRIBUNAL_TOKEN.")
    .action(async (pull, options) =>
      (await import("#/lib/cli/commands/findings.ts")).runFindingsCommand(pull, options),
    );

  program
    .command("mcp")
    .description("serve reviews and findings to a coding agent, as an MCP server on stdio")
    .option("-C <dir>", "run as if started in this directory")
    .action(async (options) => (await import("#/lib/cli/commands/mcp.ts")).runMcpCommand(options));

  program
    .command("action", { hidden: true })
    .description("review the pull request of a GitHub Actions event; action.yml runs this")
    .action(async () => {
      process.exitCode = await (await import("#/lib/cli/commands/action.ts")).runActionCommand();
    });

  program
    .command("config")
    .description("check a policy file, and print the effective policy as JSON")
    .argument("[file]", "the file to check (default: this repository's .tribunal.yml)")
    .option("-C <dir>", "run as if started in this directory")
    .option("--operator", "check it as the operator's file, which can set every key")
    .option("--sources", "show the layer that each value comes from")
    .action(async (file, options) =>
      (await import("#/lib/cli/commands/config.ts")).runConfigCommand(file, options),
    );
}

/** Adds a command with the arguments and options that select a change. */
function addScopedCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument("[paths...]", "limit the change to these files or directories, or give one pull request's URL")
    .option("-C <dir>", "run as if started in this directory")
    .addOption(new Option("--staged", "the staged changes").conflicts(["commit", "base", "head"]))
    .addOption(
      new Option("--commit <ref>", "one commit, against its first parent").conflicts(["base", "head"]),
    )
    .addOption(
      new Option("--untracked", "all uncommitted work, with new files").conflicts([
        "staged",
        "commit",
        "head",
      ]),
    )
    .option("--base <ref>", "the base branch or commit to compare the head with")
    .option("--head <ref>", "the head ref to compare with --base (default: HEAD)")
    .option("--spec <file>", "the spec that the change should meet (default: the best match in spec_folder)")
    .option("--task <task>", "the task that the change is for: its id in tasks.md, or a sentence")
    .addOption(createEffortOption());
}
