import type { Db, Tx } from "#/db/database.ts";
import { upsertSentEffect } from "#/db/queries/effects.ts";
import { updateIteration } from "#/db/queries/iterations.ts";
import { lockPull } from "#/db/queries/pull-history.ts";
import { updatePull } from "#/db/queries/pulls.ts";
import { listSentReviews } from "#/lib/domain/desired-state/desired-write.ts";
import { planDeliveredEffects } from "#/lib/domain/desired-state/plan-effects.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { findActiveIteration } from "#/lib/domain/pull/review-status.ts";
import type { GitHubReview } from "#/lib/domain/pull/snapshot.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import { findAnsweredKeys } from "#/lib/domain/restore/answered-keys.ts";
import {
  readPostedEvent,
  readPostedFindings,
  rebuildReviewMetadata,
  rebuildWrite,
} from "#/lib/domain/restore/read-review.ts";
import { listUnrecordedFixes } from "#/lib/domain/restore/unrecorded-fixes.ts";
import {
  findUnrecordedPosts,
  type MarkedPost,
  type UnrecordedPosts,
} from "#/lib/domain/restore/unrecorded-posts.ts";
import { getNextIterationNumber, planIterationChanges } from "#/lib/workflows/sync/iteration-changes.ts";
import { reloadHistory } from "#/lib/workflows/sync/reload-history.ts";
import { storeHistoryChanges } from "#/lib/workflows/sync/store-changes.ts";
import { importEvent, importFindings } from "./import-findings.ts";
import { importFixes } from "./import-fixes.ts";
import { IMPORT_REASON, IMPORT_TRIGGERS, insertImportIteration } from "./import-iteration.ts";

/**
 * Adds the App's unrecorded posts in `loadedState` to the history, with their findings and events, which prevents
 * duplicate posts and finding numbers. Also imports the pushed fixes that no post reports, which prevents duplicate
 * fixes.
 */
export async function importUnrecordedPosts(db: Db, loadedState: PullState): Promise<void> {
  if (!findUnrecordedPosts(loadedState) && listUnrecordedFixes(loadedState).length === 0) return;
  await db.transaction(async (tx) => {
    const pull = await lockPull(tx, loadedState.pull.id);
    const lockedState = await reloadHistory(tx, loadedState, pull);
    await storeHistoryChanges(tx, lockedState, planDeliveredEffects(lockedState));
    const pullState = await reloadHistory(tx, loadedState, pull);
    const posts = findUnrecordedPosts(pullState);
    if (posts) await importPosts(tx, pullState, posts);
    const importedState = await reloadHistory(tx, pullState);
    const fixes = listUnrecordedFixes(importedState);
    if (fixes.length > 0) await importFixes(tx, importedState, fixes);
  });
}

async function importPosts(tx: Tx, loadedState: PullState, posts: UnrecordedPosts): Promise<void> {
  const pull = { ...loadedState.pull, nonce: posts.noncePrefix + loadedState.pull.nonce.slice(8) };
  await updatePull(tx, pull.id, { nonce: pull.nonce });
  const reloadPullState = (): Promise<PullState> => reloadHistory(tx, loadedState, pull);

  // The active iteration's brief has neither the imported findings nor the next unused finding number.
  const activeIteration = findActiveIteration(loadedState.history);
  if (activeIteration) {
    const plan = { stop: { iteration: activeIteration, reason: IMPORT_REASON }, start: null };
    await storeHistoryChanges(tx, loadedState, await planIterationChanges(loadedState, plan));
  }
  const stoppedState = await reloadPullState();
  // The iteration reviews no code, so it is `stopped`.
  const iterationId = await insertImportIteration(tx, stoppedState, {
    number: getImportIterationNumber(stoppedState.history, posts),
    kind: "review",
    status: "stopped",
    reason: IMPORT_REASON,
  });

  for (const review of posts.reviews) await importReview(tx, await reloadPullState(), review, iterationId);
  for (const { id, key, body, inThreadOf, createdAt } of posts.comments) {
    await upsertSentEffect(tx, {
      pullId: pull.id,
      key: hasLostActId(key, loadedState.history) ? `imported:${id}` : key,
      write: { kind: "comment", body, inThreadOf },
      githubId: id,
      sentAt: createdAt,
    });
  }
  const answeredKeys = findAnsweredKeys(await reloadPullState(), posts);
  await updateIteration(tx, iterationId, { triggers: { ...IMPORT_TRIGGERS, answeredKeys } });
}

/** Returns the next iteration number, or the highest iteration number in a posted key if that is greater. */
function getImportIterationNumber(history: PullHistory, posts: UnrecordedPosts): number {
  const postedNumbers = [...posts.reviews, ...posts.comments].map(({ key }) =>
    Number(/^(?:review|replies|unanswered):(\d{1,6})\b/.exec(key)?.[1] ?? 0),
  );
  return Math.max(getNextIterationNumber(history), ...postedNumbers);
}

async function importReview(
  tx: Tx,
  pullState: PullState,
  review: MarkedPost<GitHubReview>,
  iterationId: number,
): Promise<void> {
  const { pull, snapshot, history, now } = pullState;
  const reviewMetadata = rebuildReviewMetadata(review, pullState);
  const postedNumbers = listSentReviews(history).flatMap((sentReview) => sentReview.reviewMetadata.findings);
  const newFindings = reviewMetadata
    ? readPostedFindings(review, pullState).filter(({ number }) => !postedNumbers.includes(number))
    : [];
  await importFindings(tx, pullState, newFindings, iterationId);

  const eventIds: number[] = [];
  for (const finding of history.findings.filter(({ number }) => postedNumbers.includes(number))) {
    const event = reviewMetadata && readPostedEvent(review, finding, pullState);
    if (event) eventIds.push(...(await importEvent(tx, pullState, finding, event, iterationId)));
  }
  await upsertSentEffect(tx, {
    pullId: pull.id,
    key: review.key,
    write: rebuildWrite(review, snapshot),
    reviewMetadata: reviewMetadata && {
      ...reviewMetadata,
      findings: newFindings.map(({ number }) => number),
      events: eventIds,
    },
    githubId: review.id,
    // Effects are ordered by `sentAt`, and GitHub's timestamps are truncated to seconds.
    sentAt: now,
  });
}

/** Whether `key` contains an act id that is missing from the database. The sequence will reuse that id. */
function hasLostActId(key: string, { acts }: PullHistory): boolean {
  const actId = /^(?:response|paused):(\d+)$/.exec(key)?.[1];
  return actId !== undefined && acts.every(({ id }) => id !== Number(actId));
}
