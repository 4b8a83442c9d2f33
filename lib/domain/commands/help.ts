const COMMAND_HELP_ROWS = [
  ["review", "Review what no complete review has read yet"],
  ["full review", "Read the whole change again"],
  ["pause", "Stop working on this pull request"],
  ["resume", "Resume work on this pull request"],
  ["dismiss F-2 <reason>", "Close a finding permanently. In its thread, omit the number"],
  [
    "resolve",
    "Dismiss this thread's finding, or all open ones. A P0 needs its number or thread, and a reason",
  ],
  ["fix F-2", "Commit a fix for a finding. With no number: this thread's, or all open P0 and P1 findings"],
  ["remember <lesson>", "Propose something for later reviews of this repository to keep in mind"],
  ["config", "Show the policy, and where each value comes from"],
  ["help", "Show this list"],
];

export function renderCommandHelp(appSlug: string): string {
  return [
    `People with write access can say these, after \`@${appSlug}\` or \`/tribunal\`:`,
    "",
    "| Command | Effect |",
    "|---|---|",
    ...COMMAND_HELP_ROWS.map(([command, effect]) => `| \`${command}\` | ${effect} |`),
    "",
    "Anything else is taken as a question about the change. To answer a finding, reply in its thread.",
  ].join("\n");
}
