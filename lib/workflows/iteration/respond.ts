import type { Db } from "#/db/database.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { buildBrief } from "#/lib/engine/brief/build-brief.ts";
import { loadChange } from "#/lib/engine/brief/masked-repository.ts";
import { type FixerResult, runFixer } from "#/lib/engine/fixer/run-fixer.ts";
import type { PanelRequest } from "#/lib/engine/panel/run-panel.ts";
import { loadOrBuildBrief } from "./frozen-brief.ts";
import type { Workspace } from "./workspace.ts";

/** Computes the replies and the fixes. The next sync commits and posts them. */
export async function runRespondIteration(
  db: Db,
  { repository, mergeBase, teamInputs }: Workspace,
  row: IterationRow,
  stageOptions: Pick<PanelRequest, "model" | "signal" | "onEvent">,
): Promise<FixerResult> {
  const { head, policy, inputSnapshot, triggers } = row;
  const change = await loadChange(
    repository,
    { base: mergeBase, target: { commit: head }, rulesCommit: inputSnapshot.defaultHead },
    policy.ignore_paths,
  );
  const ruleSnapshot = repository.getSnapshot({ commit: inputSnapshot.defaultHead });
  const brief = await loadOrBuildBrief(db, row, teamInputs, async () =>
    buildBrief({
      change,
      policy,
      ruleSnapshot,
      pullMetadata: inputSnapshot.subject,
      ...(await teamInputs.loadLessons()),
    }),
  );
  return runFixer({
    ...stageOptions,
    brief,
    policy,
    maskedRepository: change.maskedRepository,
    readEntry: (path) => repository.readEntry(head, path),
    feedbackItems: triggers.asks,
    canPush: inputSnapshot.canPush,
  });
}
