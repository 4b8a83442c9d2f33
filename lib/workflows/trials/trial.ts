import type { Tx } from "#/db/database.ts";
import { insertIteration } from "#/db/queries/iterations.ts";
import { insertPull } from "#/db/queries/pulls.ts";
import { countTrialPulls, insertTrial } from "#/db/queries/trials.ts";
import { buildPullMetadata } from "#/lib/adapters/github/pull-metadata.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { InputSnapshot } from "#/lib/domain/records/iteration.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { PullRate } from "#/lib/engine/budget/forecast.ts";
import type { Services } from "#/lib/workflows/services.ts";

type TrialRequest = {
  repository: RepositoryRow;
  snapshots: PullSnapshot[];
  policy: Policy;
  pullRate: PullRate;
  startedBy: string;
};

/**
 * Creates a closed copy of each pull request, with one review iteration. The copy shares no history with the
 * original, and its sync only calls `copyTrialResult`. The caller holds the repository's lock.
 */
export async function queueTrial({ jobs, now }: Services, tx: Tx, request: TrialRequest): Promise<void> {
  const { repository, snapshots, policy, pullRate, startedBy } = request;
  const repositoryId = repository.id;
  const trialId = await insertTrial(tx, { repositoryId, startedBy, pace: pullRate });
  const copyCount = await countTrialPulls(tx, repositoryId);

  for (const [index, snapshot] of snapshots.entries()) {
    const { head, base, baseRef, baseKey, author } = snapshot;
    const pullId = await insertPull(tx, {
      repositoryId,
      number: -(copyCount + index + 1),
      trialId,
      trialOf: snapshot.number,
      title: await maskStrings(snapshot.title),
      author: author.login,
      authorId: author.id,
      state: "closed",
      head,
      base,
      baseRef,
      updatedAt: now(),
    });
    await insertIteration(tx, {
      pullId,
      number: 1,
      kind: "review",
      head,
      baseRef,
      baseKey,
      policy,
      dueAt: now(),
      triggers: { trigger: "request", full: true, requests: [], messages: [], asks: [] },
      inputSnapshot: await maskStrings(buildTrialInputSnapshot(snapshot)),
    });
    await jobs.enqueue(tx, "iterate", pullId, { groupId: repository.accountId });
  }
}

/** Comments are excluded, so that the panel does not see what human reviewers found. */
function buildTrialInputSnapshot(snapshot: PullSnapshot): InputSnapshot {
  return {
    subject: buildPullMetadata(snapshot, () => false),
    base: snapshot.base,
    defaultHead: snapshot.repository.defaultHead,
    canPush: false,
    threads: {},
  };
}
