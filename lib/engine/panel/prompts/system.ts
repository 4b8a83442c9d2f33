import type { EffortSettings } from "#/lib/domain/policy/effort.ts";
import { REVIEWER_INSTRUCTIONS } from "./reviewers.ts";
import { renderSharedInstructions } from "./shared-instructions.ts";

/**
 * The system prompt is identical for every role, so that all share one cached prefix. The critic, the judge and the
 * recheck get their own instructions with their assignments: many iterations skip those roles, and shared
 * instructions add input tokens to every call.
 */
export function buildSystemPrompt(toolTurns: EffortSettings["toolTurns"]): string {
  return `${renderSharedInstructions(toolTurns)}\n\n${REVIEWER_INSTRUCTIONS}`;
}
