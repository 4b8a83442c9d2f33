import type { PullEvaluation } from "#/lib/domain/desired-state/evaluation.ts";
import { createDeliveryOutcome, type DeliveryOutcome } from "#/lib/domain/records/delivery.ts";
import type { NewAction } from "#/lib/domain/records/pull.ts";
import { getWaitingReason, type IterationPlan } from "./plan-iteration.ts";
import type { PullState } from "./pull-state.ts";
import { findActiveIteration } from "./review-status.ts";
import type { CheckContent } from "./write.ts";

/** Describes a sync's `acts` and `iterationPlan` for its webhook deliveries, or the reason why it was a no-op. */
export function computeDeliveryOutcome(
  pullState: PullState,
  {
    acts,
    iterationPlan,
    evaluation,
    check,
  }: {
    acts: NewAction[];
    iterationPlan: IterationPlan;
    evaluation: PullEvaluation;
    check: CheckContent | null;
  },
): DeliveryOutcome {
  const iterationNumber = iterationPlan.start ? findActiveIteration(pullState.history)?.number : undefined;
  const descriptions = [
    // The App's own approval is recorded by the next sync, which an unrelated delivery can trigger.
    ...acts
      .filter(({ actor }) => actor !== `${pullState.appSlug}[bot]`)
      .map(({ kind, actor }) => `Recorded "${kind}" from ${actor}`),
    ...(iterationPlan.stop
      ? [`Stopped iteration ${iterationPlan.stop.iteration.number}: ${iterationPlan.stop.reason}`]
      : []),
    ...(iterationPlan.start ? [`Started iteration ${iterationNumber}`] : []),
  ];
  if (descriptions.length > 0)
    return { ...createDeliveryOutcome("acted", descriptions.join("; ")), iterationNumber };
  if (pullState.snapshot.state !== "open")
    return createDeliveryOutcome("unchanged", "The pull request is closed");
  const hasNoIteration = !evaluation.reviewStatus && !evaluation.activeIteration;
  return createDeliveryOutcome(
    "unchanged",
    `${(hasNoIteration && getWaitingReason(pullState)) || check?.title}`,
  );
}
