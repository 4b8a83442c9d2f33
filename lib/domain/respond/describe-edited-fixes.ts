import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { formatCodeSpan } from "#/lib/domain/markdown/markdown.ts";
import type { SubjectEdit } from "#/lib/domain/pull/action.ts";
import { sanitizeSubject } from "./commit-message.ts";
import type { FixCommit } from "./feedback.ts";

/**
 * Updates the message of each commit in `rewrittenCommits` that a user edited, because the generated subject is
 * stale. The new subject comes from `subjectEdits`, and defaults to a list of the file names.
 */
export function describeEditedCommits(
  originalCommits: FixCommit[],
  rewrittenCommits: FixCommit[],
  subjectEdits: SubjectEdit[],
  actor: string,
): FixCommit[] {
  return rewrittenCommits.map((commit, index) => {
    const userSubject = subjectEdits.find((subjectEdit) => subjectEdit.commit === index)?.subject;
    if (!userSubject && isDeepStrictEqual(listInsertions(commit), listInsertions(originalCommits[index])))
      return commit;
    const fileNames = commit.patches.map(({ path }) => posix.basename(path));
    const subject =
      userSubject ??
      `Address review feedback in ${fileNames.length > 2 ? `${fileNames.length} files` : fileNames.join(" and ")}`;
    const [, ...bodyLines] = commit.message.split("\n");
    const message = [
      sanitizeSubject(subject),
      ...bodyLines,
      "",
      `Edited by ${actor} before it was pushed.`,
    ].join("\n");
    return { ...commit, message };
  });
}

/** Replaces the model's reply to the comments that the edited `commit` fixes. */
export function formatEditedReply(commit: FixCommit, actor: string): string {
  const [subject] = commit.message.split("\n", 1);
  return `Edited by ${formatCodeSpan(actor)} before it was pushed: ${subject}`;
}

/**
 * Returns the lines that `commit` inserts. Line numbers are omitted, because an edit to an earlier commit shifts them.
 */
function listInsertions(commit: FixCommit | undefined): string[][] {
  return commit?.patches.flatMap(({ splices }) => splices.map(({ insert }) => insert)) ?? [];
}
