import * as z from "zod";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { isWithheld } from "#/lib/domain/findings/hold.ts";
import { describeWrite } from "#/lib/domain/pull/describe-write.ts";
import { stripMarker } from "#/lib/domain/pull/markers.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { ReconcilePlan } from "#/lib/workflows/sync/plan-reconcile.ts";

export const actionPreviewSchema = z.object({
  decision: z.enum(DECISIONS).nullable().describe("The review decision after the action"),
  steps: z
    .array(
      z.object({ summary: z.string(), texts: z.array(z.string()).describe("The Markdown bodies to post") }),
    )
    .describe("The GitHub writes, in execution order"),
  notes: z.array(z.string()).describe("Other side effects of the action"),
});

export type ActionPreview = z.infer<typeof actionPreviewSchema>;

export function buildActionPreview({
  pullState,
  iterationPlan,
  evaluation,
  effectPlan,
  isMergeNext,
}: ReconcilePlan): ActionPreview {
  const pendingEffects = effectPlan.upserts.filter(({ status }) => status === "pending");
  const { reviewStatus, review } = evaluation;
  const notes = [
    pullState.policy.mode === "observe" && "This repository is only observed, so nothing new is posted.",
    iterationPlan.stop && `Iteration ${iterationPlan.stop.iteration.number} stops.`,
    iterationPlan.start && "A new iteration starts.",
    review?.blockedStatus === "held" && "The review is pending approval.",
    reviewStatus?.decidingOverride &&
      reviewStatus.openFindings.some(isWithheld) &&
      "Findings that are held or were rejected are not posted.",
    pendingEffects.some(({ write }) => write.kind === "create-commits") &&
      "The branch is then updated, and the replies are posted.",
    isMergeNext && "Every merge condition is then met, so Tribunal merges the pull request.",
  ];
  return {
    decision: reviewStatus?.decision ?? null,
    steps: pendingEffects.map(({ write }) => ({
      summary: describeWrite(write),
      texts: listWriteBodies(write),
    })),
    notes: notes.flatMap((note) => note || []),
  };
}

export function listWriteBodies(write: GitHubWrite): string[] {
  const bodies =
    write.kind === "review"
      ? [write, ...write.comments, ...write.replies]
      : write.kind === "comment"
        ? [write]
        : [];
  return bodies.map(({ body }) => stripMarker(body)).filter(Boolean);
}
