import type { PullHistory } from "#/lib/domain/records/pull-history.ts";

/** Whether a post imported from GitHub answers `source`, which is a `ParsedComment.key` or an `ActionRow.source`. */
export function isAnsweredByImport({ iterations }: PullHistory, source: string): boolean {
  const key = source.replace(/#\d+$/, "");
  return iterations.some(({ triggers }) => triggers.answeredKeys?.includes(key));
}
