import { DECISIONS, type Decision } from "#/lib/domain/findings/decision.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";

/**
 * Returns the decision that `override` replaced. `computedDecision` is only a fallback, because a later dismissal
 * changes it.
 */
export function getReplacedDecision(
  override: Pick<ActionRow, "detail">,
  computedDecision: Decision,
): Decision {
  return DECISIONS.find((decision) => decision === override.detail.replaced) ?? computedDecision;
}
