import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import {
  formatBulletList,
  formatCodeSpan,
  formatCountWithNoun,
  formatSection,
} from "#/lib/domain/markdown/markdown.ts";
import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";

/** Keeps a check's summary and a review's body within GitHub's size limits. */
const MAX_LISTED_FILES = 100;

/** Returns one Markdown line per unread file in `files`, with its path and reason. */
export function listUnreadFiles(files: ScopedFile[]): string[] {
  return files.flatMap(({ path, reason }) =>
    reason ? `${formatCodeSpan(path)}: ${describeUnreadReason(reason)}` : [],
  );
}

/**
 * Renders the section of a check or an approval that lists the unread files of `iteration`. Empty if there are none.
 */
export function describeUnreadFiles(iteration: IterationSummary): string {
  const lines = listUnreadFiles(iteration.outcome?.scope?.files ?? []);
  const omittedCount = lines.length - MAX_LISTED_FILES;
  const omissionLines =
    omittedCount > 0 ? [`${omittedCount} more, listed on the pull request's page in Tribunal`] : [];
  return (
    formatSection(
      `**${formatCountWithNoun(lines.length, "file")} not read**`,
      formatBulletList([...lines.slice(0, MAX_LISTED_FILES), ...omissionLines]),
    ) ?? ""
  );
}
