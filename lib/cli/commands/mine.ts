import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { type MineOptions, mineCases } from "#/lib/cli/eval/mine/mine-cases.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";

export async function runMineCommand({
  C: directory = ".",
  ...options
}: MineOptions & { C?: string }): Promise<void> {
  const repository = await openWorkingCopy(directory);
  if (!(await repository.findHead())) throw new UsageError(`${repository.root} has no commit`);
  const { cases, fixCount } = await mineCases(repository, options);
  const fixCountText = formatCountWithNoun(fixCount, "fix commit");
  if (cases.length === 0)
    throw new UsageError(
      `No case was found in ${fixCountText}. Try another --grep. In a shallow clone, run git fetch --unshallow`,
    );
  // A patch of a file that is not UTF-8 has replacement characters, which `eval` accepts only if they are escaped.
  for (const minedCase of cases)
    process.stdout.write(`${JSON.stringify(minedCase).replaceAll("\uFFFD", "\\ufffd")}\n`);
  console.error(
    `Found ${formatCountWithNoun(cases.length, "case")} in ${fixCountText}. Delete those that are not real defects, then run "tribunal eval FILE.jsonl".`,
  );
}
