import type { ConditionName } from "#/lib/domain/merge/conditions.ts";
import type { GitHubWrite } from "./write.ts";

type AttentionCode =
  | "review_incomplete"
  | "spending_limit"
  | "iteration_limit"
  | "hidden_team_request"
  | "feedback_failed"
  | "repair_failed"
  | "removed_from_queue"
  | "merge_refused"
  | "dequeue_refused"
  | `finding_contested:${number}`
  | `write_refused:${GitHubWrite["kind"]}`
  | `merge_stuck:${ConditionName}`;

/** An escalation reason. A notification is sent once per `code` and head commit. `text` is Markdown. */
export type AttentionReason = { code: AttentionCode; text: string };

export function listAttentionTexts(reasons: AttentionReason[]): string[] {
  return reasons.map(({ text }) => text);
}
