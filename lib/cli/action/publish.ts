import type { GitHubApi } from "#/lib/adapters/github/api.ts";
import { GitHubClientError, GitHubWriteThrottledError } from "#/lib/adapters/github/errors.ts";
import { executeWrite } from "#/lib/adapters/github/execute-write.ts";
import { type PullAddress, readPull } from "#/lib/adapters/github/read-pull.ts";
import { truncateWithNotice } from "#/lib/domain/desired-state/truncate.ts";
import {
  type ActionResult,
  buildReview,
  listMissingReplies,
  renderActionSummary,
} from "#/lib/domain/github-action/posts.ts";
import type { ActionState } from "#/lib/domain/github-action/state.ts";
import {
  BOT_SLUG,
  isSummaryComment,
  readState,
  renderStateMarker,
} from "#/lib/domain/github-action/state-marker.ts";
import { SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";

/** `superseded` means that a push or another run's post arrived during the review. */
export type PublishOutcome =
  | { status: "posted"; pull: PullSnapshot }
  | { status: "read_only" | "superseded" }
  | { status: "failed"; reason: string };

export function readActionPull(api: GitHubApi, address: PullAddress): Promise<PullSnapshot> {
  return readPull(api, address, { id: null, slug: BOT_SLUG });
}

/**
 * Posts the review, then the summary, then the replies. `reviewedPull` is the snapshot that `actionResult` is based on.
 */
export async function publishResult(
  api: GitHubApi,
  address: PullAddress,
  reviewedPull: PullSnapshot,
  actionResult: ActionResult,
): Promise<PublishOutcome> {
  const { signingKey } = actionResult;
  const countIterations = (snapshot: PullSnapshot): number =>
    readState(snapshot, signingKey).iterations.length;
  try {
    let pull = await readActionPull(api, address);
    if (pull.head !== actionResult.head || countIterations(pull) !== countIterations(reviewedPull))
      return { status: "superseded" };

    const state = await postReview(api, address, actionResult);
    if (state !== actionResult.state) pull = await readActionPull(api, address);
    const summary = pull.comments.find(isSummaryComment);
    const text = renderActionSummary({ ...actionResult, state }, pull);
    const body = truncateWithNotice(
      renderStateMarker(SUMMARY_KEY, state, signingKey),
      text,
      actionResult.runUrl,
    );
    if (summary?.body !== body)
      await executeWrite(api, address, { kind: "summary", body }, summary?.id ?? null);

    for (const reply of listMissingReplies(actionResult, pull)) await executeWrite(api, address, reply, null);
    return { status: "posted", pull };
  } catch (error) {
    // A token's permissions cannot be queried, so the first write reveals them.
    if (error instanceof GitHubClientError && error.status === 403) return { status: "read_only" };
    return { status: "failed", reason: (error as Error).message };
  }
}

async function postReview(
  api: GitHubApi,
  address: PullAddress,
  actionResult: ActionResult,
  hasInlineComments = true,
): Promise<ActionState> {
  const review = buildReview(actionResult, { hasInlineComments });
  if (!review) return actionResult.state;
  try {
    await executeWrite(api, address, review.write, null);
    return review.state;
  } catch (error) {
    const isRejected =
      error instanceof GitHubWriteThrottledError ||
      (error instanceof GitHubClientError && error.status === 422);
    // GitHub does not report which inline comment it rejected, so the retry moves all of them to the body.
    if (isRejected && review.write.comments.length > 0) return postReview(api, address, actionResult, false);
    throw error;
  }
}
