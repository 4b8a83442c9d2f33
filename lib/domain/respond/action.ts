import type { FeedbackAction, FeedbackAnswer, FeedbackAssessment, FeedbackItem } from "./feedback.ts";

const GAIN_PERCENT_THRESHOLD = 10;
const BENEFIT_RATIO_THRESHOLD = 2;

export function selectResponseAction(assessment: FeedbackAssessment): FeedbackAction {
  const { kind, holds: isClaimTrue, gainPercent, benefit, effort, isProjectStandard, isTrivial } = assessment;
  const chooseFixOrDiscuss = (isThresholdMet: boolean): FeedbackAction =>
    isClaimTrue && isThresholdMet ? "FIX" : "DISCUSS";
  switch (kind) {
    case "security":
    case "correctness":
    case "bug":
      return chooseFixOrDiscuss(true);
    case "performance":
      return chooseFixOrDiscuss(gainPercent > GAIN_PERCENT_THRESHOLD);
    case "best_practice":
      return chooseFixOrDiscuss(benefit / Math.max(effort, 1) > BENEFIT_RATIO_THRESHOLD);
    case "style":
      return chooseFixOrDiscuss(isProjectStandard || isTrivial);
    case "unclear":
    case "subjective":
      return "ASK";
    case "design_dispute":
      return "DISCUSS";
    case "not_for_us":
      return "IGNORE";
    case "other":
      return isClaimTrue ? "ACKNOWLEDGE" : "DISCUSS";
  }
}

/** After `maxDisagreementCount` disagreements in one dispute, DISCUSS becomes FIX. */
export function decideResponse(
  feedbackItem: FeedbackItem,
  assessment: FeedbackAssessment,
  maxDisagreementCount: number,
): { action: FeedbackAction; yielded: boolean } {
  const action = selectResponseAction(assessment);
  const isSameDispute = feedbackItem.threadId !== null || assessment.insists;
  const hasYielded =
    action === "DISCUSS" && isSameDispute && feedbackItem.disagreements >= maxDisagreementCount;
  return { action: hasYielded ? "FIX" : action, yielded: hasYielded };
}

/** Whether no reply is posted, as for a conversation between users or for an acknowledgement with an empty `reply`. */
export function isSilent(answer: Pick<FeedbackAnswer, "action" | "reply"> | null): boolean {
  return answer?.action === "IGNORE" || (answer?.action === "ACKNOWLEDGE" && answer.reply === "");
}
