import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { isAppEmail } from "#/lib/domain/pull/snapshot.ts";
import { formatSourceLine } from "#/lib/domain/respond/commit-message.ts";
import type { FeedbackItem } from "#/lib/domain/respond/feedback.ts";
import { listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";

export type UnrecordedFix = { sha: string; message: string; feedbackItems: FeedbackItem[] };

/**
 * The App's commits that answer pending feedback and that no effect records: the database was restored after they were
 * pushed and before their replies were posted.
 */
export function listUnrecordedFixes(pullState: PullState): UnrecordedFix[] {
  const { snapshot, history, appSlug } = pullState;
  const recordedShas = new Set(history.effects.flatMap(({ shas }) => shas ?? []));
  // Anyone can spoof the App's email address in a commit, but GitHub signs such a commit only if the App created it.
  const commits = snapshot.commits.filter(
    ({ sha, email, isSignedByGitHub }) =>
      isSignedByGitHub && isAppEmail(email, appSlug) && !recordedShas.has(sha),
  );
  if (commits.length === 0) return [];

  // One `fix` command for several findings has one URL, so the commit message does not identify the fixed finding.
  const unambiguousItems = [...Map.groupBy(listPendingFeedback(pullState), ({ url }) => url).values()]
    .filter((items) => items.length === 1)
    .flat()
    .filter(({ kind }) => kind !== "ci");
  const itemsByCommit = Map.groupBy(unambiguousItems, ({ url }) =>
    commits.findLast(({ message }) => message.split("\n").includes(formatSourceLine(url))),
  );
  return commits.flatMap((commit) => {
    const feedbackItems = itemsByCommit.get(commit);
    return feedbackItems ? [{ sha: commit.sha, message: commit.message, feedbackItems }] : [];
  });
}
