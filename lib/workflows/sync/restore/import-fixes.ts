import type { Tx } from "#/db/database.ts";
import { upsertSentEffect } from "#/db/queries/effects.ts";
import { insertFeedback } from "#/db/queries/feedback.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { buildResponseEffectKeys } from "#/lib/domain/respond/responses.ts";
import type { UnrecordedFix } from "#/lib/domain/restore/unrecorded-fixes.ts";
import { getNextIterationNumber } from "#/lib/workflows/sync/iteration-changes.ts";
import { insertImportIteration } from "./import-iteration.ts";

/** Stores `fixes` as a finished respond iteration with pushed commits, so that the same sync posts its replies. */
export async function importFixes(tx: Tx, pullState: PullState, fixes: UnrecordedFix[]): Promise<void> {
  const { pull, snapshot, history, now } = pullState;
  const iterationNumber = getNextIterationNumber(history);
  const shas = fixes.map(({ sha }) => sha);
  const commits = fixes.map(({ message }) => ({ message, patches: [] }));
  const parent = snapshot.commits[snapshot.commits.findIndex(({ sha }) => sha === shas[0]) - 1]?.sha;
  const head = parent ?? snapshot.base;
  const iterationId = await insertImportIteration(tx, pullState, {
    number: iterationNumber,
    kind: "respond",
    status: "complete",
    head,
    commits,
    triggers: { trigger: "feedback", asks: fixes.flatMap(({ feedbackItems }) => feedbackItems) },
  });

  await insertFeedback(
    tx,
    fixes.flatMap(({ feedbackItems }, commitIndex) =>
      feedbackItems.map(({ key }) => ({
        pullId: pull.id,
        iterationId,
        key,
        action: "FIX" as const,
        yielded: false,
        reply: "",
        commitIndex,
      })),
    ),
  );
  const effectKeys = buildResponseEffectKeys({ number: iterationNumber });
  const sentColumns = { pullId: pull.id, sentAt: now };
  await upsertSentEffect(tx, {
    ...sentColumns,
    key: effectKeys.commits,
    write: { kind: "create-commits", parent: head, commits },
    shas,
  });
  await upsertSentEffect(tx, {
    ...sentColumns,
    key: effectKeys.push,
    write: { kind: "move-branch", branch: snapshot.headRef, from: head, sha: shas.at(-1) ?? head },
  });
}
