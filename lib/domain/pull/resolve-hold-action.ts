import { isDeepStrictEqual } from "node:util";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { ActionError } from "#/lib/domain/findings/validate-action.ts";
import { createConflictError } from "#/lib/domain/findings/validate-action.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { ActionDetail } from "#/lib/domain/records/pull.ts";
import { describeEditedCommits } from "#/lib/domain/respond/describe-edited-fixes.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import { rewriteFixes } from "#/lib/domain/respond/rewrite-fixes.ts";
import type { HoldAction } from "./action.ts";
import type { PullState } from "./pull-state.ts";
import { findCurrentIteration } from "./review-status.ts";
import { listFindingsInHold } from "./withheld.ts";

export type EditedFixes = { parentSha: string; originalCommits: FixCommit[]; editedCommits: FixCommit[] };

/** `fixes` is null unless the user edited a fix. */
export type HoldResolution = { findings: number[]; detail: ActionDetail; fixes: EditedFixes | null };

export function resolveHoldAction(
  action: HoldAction,
  actor: string,
  pullState: PullState,
): { actionError: ActionError } | HoldResolution {
  const heldEffect = pullState.history.effects.find(
    ({ id, status }) => id === action.holdId && status === "held",
  );
  if (!heldEffect || isSuperseded(heldEffect, pullState))
    return {
      actionError: createConflictError(
        `holdId ${action.holdId} is not pending: it was released or rejected, or the pull request has changed.`,
      ),
    };

  const { wordings = [], rewrites = [], subjects = [] } = action.kind === "release" ? action : {};
  const heldFindingNumbers = listFindingsInHold(pullState.history, heldEffect).map(({ number }) => number);
  const invalidEdit = wordings.find((textEdit) => !heldFindingNumbers.includes(textEdit.finding));
  if (invalidEdit)
    return {
      actionError: createConflictError(
        `The pending review does not contain ${formatFindingId(invalidEdit.finding)}.`,
      ),
    };

  const originalCommits = heldEffect.write.kind === "create-commits" ? heldEffect.write.commits : [];
  const rewriteResult = rewriteFixes(originalCommits, rewrites);
  if ("error" in rewriteResult) return { actionError: createConflictError(rewriteResult.error) };

  const invalidSubject = subjects.find(({ commit }) => commit >= originalCommits.length);
  if (invalidSubject)
    return {
      actionError: createConflictError(`The hold has no commit with index ${invalidSubject.commit}.`),
    };

  const editedCommits = describeEditedCommits(originalCommits, rewriteResult.commits, subjects, actor);
  const fixes = isDeepStrictEqual(editedCommits, originalCommits)
    ? null
    : { parentSha: pullState.snapshot.head, originalCommits, editedCommits };
  const hold = {
    key: heldEffect.key,
    of: heldEffect.write.kind === "review" ? ("review" as const) : ("fixes" as const),
    isEdited: wordings.length > 0 || fixes !== null,
    ...(fixes && { original: originalCommits }),
  };
  return { findings: wordings.map((textEdit) => textEdit.finding), detail: { hold }, fixes };
}

/** Whether the held `write` is outdated in `pullState`, although no sync has marked its effect `stale` yet. */
function isSuperseded({ write }: EffectRow, pullState: PullState): boolean {
  if (write.kind === "create-commits") return write.parent !== pullState.snapshot.head;
  return write.kind !== "review" || write.head !== findCurrentIteration(pullState)?.head;
}
