import { isRespondEnabled } from "#/lib/domain/respond/ownership.ts";
import {
  listPendingComments,
  listPendingResolutions,
  listReviewRequests,
  listUnprocessedComments,
} from "./parsed-comments.ts";
import { listMatchingLabels, type PullState } from "./pull-state.ts";

/** Returns the logins in `pullState` whose permissions this sync needs. Each login requires one GitHub request. */
export function listInvolvedLogins(pullState: Omit<PullState, "permissions">): string[] {
  const { snapshot, policy } = pullState;
  const parsedComments = isRespondEnabled(pullState)
    ? listUnprocessedComments(pullState)
    : listPendingComments(pullState);
  const actors = [
    snapshot.author,
    ...parsedComments.map(({ comment }) => comment.author),
    ...listPendingResolutions(pullState).map(({ resolvedBy }) => resolvedBy),
    ...[
      ...listReviewRequests(pullState),
      ...listMatchingLabels(pullState, [policy.merge_label, ...policy.own_labels, ...policy.skip_labels]),
    ].map(({ actor }) => actor),
    ...snapshot.reviews
      .filter(({ state, commit }) => state === "APPROVED" && commit === snapshot.head)
      .map(({ author }) => author),
  ];
  return [...new Set(actors.map(({ login }) => login).filter(isUserLogin))];
}

/** Whether `login` is neither a bot nor a deleted account, which have no permissions to query. */
export function isUserLogin(login: string): boolean {
  return !login.endsWith("[bot]") && login !== "ghost";
}
