import type { RepositoryPermission } from "#/lib/domain/access/levels.ts";
import { matchesBranch } from "#/lib/domain/policy/globs.ts";
import type { EffectivePolicy } from "#/lib/domain/policy/layers.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import type { GitHubActor, PullSnapshot } from "./snapshot.ts";

/** All inputs of a sync. */
export type PullState = EffectivePolicy & {
  snapshot: PullSnapshot;
  history: PullHistory;
  pull: PullRow;
  connectedAt: Date;
  /** Set if an admin has stopped all reviews in the repository. */
  inactiveReason: "paused" | "disconnected" | null;
  policyProblems: string[];
  appSlug: string;
  /** The pull request's page in the dashboard. */
  pageUrl: string;
  permissions: ReadonlyMap<string, RepositoryPermission>; // Keyed by login.
  now: Date;
};

export function isWriter({ permissions }: PullState, { login }: GitHubActor): boolean {
  return permissions.get(login) === "write" || permissions.get(login) === "admin";
}

export function isAuthorTrusted(pullState: PullState): boolean {
  const { author, isFork } = pullState.snapshot;
  return (
    isWriter(pullState, author) ||
    (author.isBot && !isFork) ||
    isActorListed(pullState.policy.trusted_authors, author)
  );
}

/**
 * Returns the reason why `pullState.policy` skips the pull request, or null if it does not. A writer can still request
 * a review.
 */
export function getExclusionReason(pullState: PullState): string | null {
  const { policy, snapshot } = pullState;
  if (hasWriterLabel(pullState, policy.skip_labels)) return "The policy skips this label";
  if (matchesBranch(policy.skip_base_branches, snapshot.baseRef)) return "The policy skips this base branch";
  return isActorListed(policy.skip_authors, snapshot.author) ? "The policy skips this author" : null;
}

/** Returns the current labels that match `labelNames`, each with the actor who applied it. */
export function listMatchingLabels(
  { snapshot }: Pick<PullState, "snapshot">,
  labelNames: string[],
): PullState["snapshot"]["requests"] {
  const lowerCaseNames = labelNames.map((name) => name.toLowerCase());
  return snapshot.requests.filter(
    ({ kind, name }) => kind === "label" && lowerCaseNames.includes(name.toLowerCase()),
  );
}

/** Whether a writer applied one of `labelNames`. Triage access is enough to apply a label, but does not count. */
export function hasWriterLabel(pullState: PullState, labelNames: string[]): boolean {
  return listMatchingLabels(pullState, labelNames).some(({ actor }) => isWriter(pullState, actor));
}

/** Whether `snapshot` is a draft that `policy` excludes from automatic review. */
export function isSkippedDraft({ snapshot, policy }: PullState): boolean {
  return snapshot.isDraft && !policy.review_drafts;
}

export function isActorListed(logins: string[], { login }: GitHubActor): boolean {
  return logins.includes(login.toLowerCase()) || logins.includes(login.toLowerCase().replace(/\[bot\]$/, ""));
}

/** Returns the `pause` action of `acts` that is in effect, if any. */
export function findActivePause({ acts }: PullHistory): PullHistory["acts"][number] | null {
  const lastPauseOrResume = acts.findLast(({ kind }) => kind === "pause" || kind === "resume");
  return lastPauseOrResume?.kind === "pause" ? lastPauseOrResume : null;
}

/** Whether the pull request in `snapshot` was opened or changed after `connectedAt`. */
export function isAutoReviewable({ pull, snapshot, connectedAt }: PullState): boolean {
  // Commits pushed while the repository was disconnected also count as backlog.
  const wasSynced = pull.head !== null && (pull.syncedAt ?? connectedAt) >= connectedAt;
  const hasChanged =
    pull.head !== snapshot.head ||
    pull.baseRef !== snapshot.baseRef ||
    (pull.isDraft === true && !snapshot.isDraft);
  return pull.isAutoReviewable || (wasSynced && hasChanged) || isAtOrAfter(snapshot.createdAt, connectedAt);
}

/** Compares `githubTime` with `thresholdTime` at GitHub's timestamp resolution of one second. */
export function isAtOrAfter(githubTime: Date, thresholdTime: Date): boolean {
  return githubTime.getTime() > thresholdTime.getTime() - 1000;
}

/** CI often skips drafts and restarts on reopen, so `headSeenAt` resets while the pull request is a draft or closed. */
export function getHeadObservation({ pull, snapshot, now }: PullState): {
  headSeenAt: Date;
  eventsAtHead: string[];
} {
  const { headSeenAt, eventsAtHead } = pull;
  if (headSeenAt && pull.head === snapshot.head && pull.baseRef === snapshot.baseRef)
    return { headSeenAt: pull.isDraft || pull.state !== "open" ? now : headSeenAt, eventsAtHead };
  return { headSeenAt: now, eventsAtHead: snapshot.requests.map(({ eventId }) => eventId) };
}
