import type { Repository } from "#/lib/adapters/git/repository.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { hasNewSyntaxError } from "#/lib/adapters/syntax/check-syntax.ts";
import type { HoldAction } from "#/lib/domain/pull/action.ts";
import type { HistoryChange } from "#/lib/domain/pull/history-change.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { EditedFixes } from "#/lib/domain/pull/resolve-hold-action.ts";
import { listFindingsInHold } from "#/lib/domain/pull/withheld.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { formatEditedReply } from "#/lib/domain/respond/describe-edited-fixes.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import { buildResponseEffectKeys } from "#/lib/domain/respond/responses.ts";
import { buildCommitContents } from "#/lib/workflows/sync/commit-content.ts";

/** Returns the path of a file that has a syntax error in `editedCommits` but not in `originalCommits`, or null. */
export async function findFileWithSyntaxError(
  mirror: Repository,
  { parentSha, originalCommits, editedCommits }: EditedFixes,
): Promise<string | null> {
  const loadCommitFiles = async (commits: FixCommit[]): Promise<{ path: string; content: Buffer | null }[]> =>
    (await buildCommitContents(mirror, parentSha, commits)).flatMap(({ files }) => files);
  const originalFiles = await loadCommitFiles(originalCommits);
  for (const [index, { path, content }] of (await loadCommitFiles(editedCommits)).entries()) {
    if (content && (await hasNewSyntaxError(path, String(originalFiles[index]?.content), String(content))))
      return path;
  }
  return null;
}

/** Edits are stored in the findings and commits, from which every sync re-renders the held write. */
export async function planHoldAction(
  { history }: PullState,
  action: HoldAction,
  actor: string,
  fixes: EditedFixes | null,
): Promise<HistoryChange[]> {
  const isRelease = action.kind === "release";
  const columns: Partial<EffectRow> = isRelease
    ? { status: "pending", releasedBy: actor }
    : { status: "rejected" };
  const changes: HistoryChange[] = [{ kind: "update-effects", ids: [action.holdId], columns }];
  const effect = history.effects.find(({ id }) => id === action.holdId);
  if (effect?.reviewMetadata) {
    const heldNotes = history.findings.filter(
      ({ status, holdStatus }) => status === "noted" && holdStatus === "held",
    );
    const findingIds = [...listFindingsInHold(history, { ...effect, ...columns }), ...heldNotes].map(
      ({ id }) => id,
    );
    changes.push({
      kind: "update-findings",
      ids: findingIds,
      columns: { holdStatus: isRelease ? "released" : "rejected" },
    });
  }
  if (!isRelease) return changes;

  const findingEdits = await maskStrings(action.wordings ?? []);
  for (const { id, number, textEdits } of history.findings) {
    const findingEdit = findingEdits.find((candidate) => candidate.finding === number);
    if (!findingEdit) continue;
    const { finding: _number, ...fields } = findingEdit;
    // The API's input coercion sets omitted fields to undefined, which would replace the finding's own text.
    const editedFields = Object.fromEntries(Object.entries(fields).filter(([, text]) => text !== undefined));
    changes.push({
      kind: "update-findings",
      ids: [id],
      columns: { textEdits: { ...textEdits, ...editedFields } },
    });
  }
  const respondIteration = history.respondIterations.find(
    (candidate) => buildResponseEffectKeys(candidate).commits === effect?.key,
  );
  if (!respondIteration || !fixes) return changes;
  const commits = structuredClone(fixes.editedCommits);
  for (const [commitIndex, commit] of commits.entries()) {
    if (commit.message === fixes.originalCommits[commitIndex]?.message) continue;
    commit.message = await maskStrings(commit.message);
    changes.push({
      kind: "update-commit-replies",
      id: respondIteration.id,
      commitIndex,
      reply: formatEditedReply(commit, actor),
    });
  }
  return [...changes, { kind: "update-commits", id: respondIteration.id, commits }];
}
