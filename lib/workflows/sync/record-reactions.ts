import { isDeepStrictEqual } from "node:util";
import { markPullUnaggregated } from "#/db/queries/aggregate-metrics.ts";
import { indexFindings } from "#/db/queries/finding-index.ts";
import { updateFindings } from "#/db/queries/findings.ts";
import { lockPull } from "#/db/queries/pull-history.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Stores each finding's inline comment and reaction counts. Counts are statistics, so a failed read is only logged. */
export async function recordReactions(
  { db, log }: Services,
  installation: InstallationClient,
  { pull, snapshot, history }: PullState,
): Promise<void> {
  const findingsWithComments = history.findings.map((finding) => ({
    finding,
    inlineComment: findFindingThread(snapshot, pull.nonce, finding.number)?.comments[0],
  }));
  const countsByNodeId = await installation
    .readReactions(findingsWithComments.flatMap(({ inlineComment }) => inlineComment?.nodeId ?? []))
    .catch((err) => log.warn({ err, pullId: pull.id }, "Could not read reactions"));
  if (!countsByNodeId) return;

  const commentUpdates = findingsWithComments.flatMap(({ finding, inlineComment }) => {
    const reactionCounts = inlineComment && countsByNodeId.get(inlineComment.nodeId);
    const comment = reactionCounts ? { id: inlineComment.id, ...reactionCounts } : null;
    return isDeepStrictEqual(comment, finding.comment) ? [] : { findingId: finding.id, comment };
  });
  if (commentUpdates.length === 0) return;
  await db.transaction(async (tx) => {
    await lockPull(tx, pull.id);
    for (const { findingId, comment } of commentUpdates) await updateFindings(tx, [findingId], { comment });
    await indexFindings(tx, [pull.id]);
    await markPullUnaggregated(tx, pull.id);
  });
}
