import { findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import { hasMarker, SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { isUneditedAppPost } from "./unrecorded-posts.ts";

/** Whether the App's summary on GitHub differs from the stored sent effect, as after a database restore. */
export function isSummaryOverwritten(pullState: PullState): boolean {
  const { snapshot, history, pull } = pullState;
  const summaryComment = snapshot.comments.findLast((comment) => hasMarker(comment, pull.nonce, SUMMARY_KEY));
  const storedEffect = findEffect(history, SUMMARY_KEY);
  if (!summaryComment || storedEffect?.status !== "sent" || storedEffect.write.kind !== "summary")
    return false;
  return (
    isUneditedAppPost(summaryComment, pullState) &&
    summaryComment.body.trim() !== storedEffect.write.body.trim()
  );
}
