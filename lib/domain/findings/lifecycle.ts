import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { Citation, FindingStatus } from "./finding.ts";
import type { Severity } from "./severity.ts";

/**
 * The model's assessment of an open finding after a push or a reply. `stance`, a key of the model's response schema, is
 * how the new messages respond to the finding. `verified` is whether `citations` passed validation.
 */
export type Recheck = {
  number: number;
  status: "open" | "fixed" | "withdrawn" | "deferred";
  stance: "none" | "answers" | "disputes";
  reply: string;
  citations: Citation[];
  verified: boolean;
  movedTo: CodeLocation | null;
};

export type FindingProgress = {
  status: FindingStatus;
  disputes: number; // The number of disputes so far. The key is stored in the finding's row.
  /** Whether the pull request's author has responded to the finding. */
  answered: boolean;
  /** Whether the finding's lines have been edited since it was raised. */
  attempted: boolean;
  /** The reason why the finding requires a user's ruling, if any. */
  contested: string | null;
};

export const INITIAL_FINDING_PROGRESS: FindingProgress = {
  status: "open",
  disputes: 0,
  answered: false,
  attempted: false,
  contested: null,
};

/** Values computed without the model, against which a `Recheck` is validated. */
export type RecheckContext = {
  severity: Severity;
  /** `hasCodeChanged`, `isTouched` and `isNewCodeQuoted` refer to pushes since the panel last judged the finding. */
  hasCodeChanged: boolean;
  isTouched: boolean;
  isNewCodeQuoted: boolean;
  hasAuthorReply: boolean;
  hasWriterReply: boolean;
  hasAnyReply: boolean;
};

export type ProgressTransition = { progress: FindingProgress; reply: string };

const MAX_DISPUTES = 2;

export function advanceFindingProgress(
  previousProgress: FindingProgress,
  recheck: Recheck,
  context: RecheckContext,
): ProgressTransition {
  const isCritical = context.severity === "P0";
  const hasNewDispute =
    recheck.stance === "disputes" && (context.hasWriterReply || (isCritical && context.hasAnyReply));
  const progress: FindingProgress = {
    ...previousProgress,
    disputes: previousProgress.disputes + Number(hasNewDispute),
    answered: previousProgress.answered || (context.hasAuthorReply && recheck.stance !== "none"),
    contested: context.hasCodeChanged ? null : previousProgress.contested,
  };
  const buildTransition = (progressUpdate: Partial<FindingProgress>, reply: string): ProgressTransition => ({
    progress: { ...progress, ...progressUpdate },
    reply,
  });
  const isClosing = recheck.status === "fixed" || recheck.status === "withdrawn";

  if (isClosing && recheck.verified) {
    const isFixed = recheck.status === "fixed" && canAcceptFix(previousProgress, context, hasNewDispute);
    if (isFixed) return buildTransition({ status: "fixed", contested: null }, recheck.reply);
    if (!isCritical) return buildTransition({ status: "withdrawn" }, recheck.reply);
    return buildTransition(
      { contested: "Tribunal would withdraw it, but a P0 is not closed on words alone" },
      recheck.status === "fixed" ? describeRejectedStatus(recheck.status, isCritical) : recheck.reply,
    );
  }
  if (recheck.status === "deferred" && context.hasWriterReply && !isCritical) {
    return buildTransition({ status: "deferred" }, recheck.reply);
  }

  const reply =
    recheck.status === "open" ? recheck.reply : describeRejectedStatus(recheck.status, isCritical);
  if (!hasNewDispute || progress.disputes < MAX_DISPUTES) return buildTransition({}, reply);
  if (isCritical)
    return buildTransition({ contested: "it has been disputed twice, and a P0 is never conceded" }, reply);
  return buildTransition(
    { status: "conceded" },
    "You have weighed this twice and know the code best, so it no longer counts.",
  );
}

/**
 * The author's text can cause the model to report any push as a fix, so a P0 requires a related push. If `isTouched` is
 * true, the reviewers read its lines again. New code elsewhere is verified only by the recheck, so it does not count
 * after a dispute.
 */
function canAcceptFix(
  previousProgress: FindingProgress,
  context: RecheckContext,
  hasNewDispute: boolean,
): boolean {
  if (context.severity !== "P0") return context.hasCodeChanged || previousProgress.attempted;
  const isDisputed =
    hasNewDispute || previousProgress.contested !== null || previousProgress.disputes >= MAX_DISPUTES;
  return context.isTouched || (context.isNewCodeQuoted && !isDisputed);
}

/** Returns a replacement for the model's reply, which would report `suggestedStatus` although it was not applied. */
function describeRejectedStatus(suggestedStatus: Recheck["status"], isCritical: boolean): string {
  if (suggestedStatus !== "deferred") return "I could not confirm from the code that this is settled.";
  return isCritical
    ? "A P0 cannot be left for later."
    : "Only someone with write access can leave this for later.";
}

/**
 * The state of a finding's fix after a push. `reverted`: the head has code on which the finding was open, so it
 * reopens with no recheck. `edited`: code written since the finding was raised has changed, so it is rechecked.
 * A finding that was withdrawn after a push is `edited` if that push is reverted, and otherwise `intact`.
 */
export type FixState = "intact" | "edited" | "reverted";
