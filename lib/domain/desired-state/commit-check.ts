import { joinBlocks } from "#/lib/domain/markdown/markdown.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";

/** An open pull request at the same head commit. `check` is null for a draft or backlog pull request. */
export type SiblingPull = { number: number; baseRef: string | null; check: CheckContent | null };

const CONCLUSIONS_WORST_FIRST: CheckContent["conclusion"][] = [
  "failure",
  "action_required",
  null,
  "skipped",
  "success",
];

/**
 * A check run belongs to a commit, so it shows the worst result among `ownCheck` and the checks of `siblings`. A pull
 * request with no result counts as not reviewed. Null if this pull request has no check to post.
 */
export function getCommitCheck(
  pullState: PullState,
  ownCheck: CheckContent | null,
  siblings: SiblingPull[],
): CheckContent | null {
  const { snapshot, appSlug } = pullState;
  const currentPull = { number: snapshot.number, baseRef: snapshot.baseRef, check: ownCheck };
  // The same head and base branch give the same diff, so one review covers both pull requests.
  const isCovered = ({ baseRef }: SiblingPull): boolean =>
    [currentPull, ...siblings].some(
      (otherPull) =>
        otherPull.baseRef === baseRef && otherPull.check && otherPull.check.conclusion !== "skipped",
    );
  if (!ownCheck && (isCovered(currentPull) || !hasPassingCheck(pullState))) return null;

  const unreviewedCheck: CheckContent = {
    conclusion: "action_required",
    title: "Not reviewed",
    summary: `A draft or an older pull request at this commit has not been reviewed. Someone with write access can comment \`@${appSlug} review\` on it.`,
  };
  const getRank = ({ conclusion }: CheckContent): number => CONCLUSIONS_WORST_FIRST.indexOf(conclusion);
  const pullChecks = [currentPull, ...siblings]
    .filter((pull) => pull.check || !isCovered(pull))
    .map(({ number, check }) => ({ ...(check ?? unreviewedCheck), number }))
    .toSorted((a, b) => getRank(a) - getRank(b) || a.number - b.number);
  const [worstCheck] = pullChecks;
  if (!worstCheck || pullChecks.length === 1) return ownCheck ?? unreviewedCheck;

  // The summary of a passing check lists the unread files of every pull request at the commit.
  const summary =
    worstCheck.conclusion === "success"
      ? joinBlocks(pullChecks.map((pullCheck) => `#${pullCheck.number}: ${pullCheck.summary}`))
      : worstCheck.summary;
  return {
    conclusion: worstCheck.conclusion,
    title: `#${worstCheck.number}: ${worstCheck.title}`,
    summary,
  };
}

/** Whether GitHub shows a passing check on this open pull request, in a repository where Tribunal posts checks. */
function hasPassingCheck({ snapshot, inactiveReason, policy }: PullState): boolean {
  const isPosting =
    snapshot.state === "open" && inactiveReason !== "disconnected" && policy.mode !== "observe";
  return isPosting && ["success", "skipped"].includes(snapshot.ownCheck?.conclusion ?? "");
}
