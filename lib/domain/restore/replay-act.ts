import { isAnsweredByImport } from "#/lib/domain/pull/imported.ts";
import type { NewAction } from "#/lib/domain/records/pull.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import { wasDismissed } from "./answered-keys.ts";

/**
 * Prepares `act` for replay after a database restore, because a `pause` or a `remember` must remain in effect. If its
 * response is already on GitHub, `response` is cleared, and findings with an earlier dismissal are excluded.
 */
export function toReplayedAct(act: NewAction, history: PullHistory): NewAction {
  if (!isAnsweredByImport(history, act.source)) return act;
  if (act.kind !== "dismiss") return { ...act, response: null };
  const findingNumbers = history.findings
    .filter((finding) => act.findings?.includes(finding.number) && !wasDismissed(finding))
    .map(({ number }) => number);
  return {
    ...act,
    kind: findingNumbers.length > 0 ? "dismiss" : "inquiry",
    findings: findingNumbers,
    response: null,
  };
}
