import {
  type ActionError,
  type ActorRole,
  createConflictError,
  createFindingNotFoundError,
  validateDecisionOverride,
  validateFindingAction,
} from "#/lib/domain/findings/validate-action.ts";
import type { NewAction } from "#/lib/domain/records/pull.ts";
import type { WriterAction } from "./action.ts";
import { findActivePause, type PullState } from "./pull-state.ts";
import type { EditedFixes } from "./resolve-hold-action.ts";
import { resolveHoldAction } from "./resolve-hold-action.ts";
import {
  computeReviewStatus,
  findActiveIteration,
  findCurrentIteration,
  listConfirmations,
  type ReviewStatus,
} from "./review-status.ts";
import { validateContinueAction } from "./validate-continue.ts";

export type ActingUser = { id: number; login: string; isAdmin: boolean };

export type ActionEffects = Pick<NewAction, "findings" | "detail"> & { fixes?: EditedFixes | null };

type ActionResolution = { actionError: ActionError } | ActionEffects;

/**
 * Validates `action` against `pullState`, and returns its effects or an error. `head` is the head SHA that the client
 * expects.
 */
export function resolveAction(
  action: WriterAction,
  head: string,
  user: ActingUser,
  pullState: PullState,
): ActionResolution {
  const { snapshot, history, policy } = pullState;
  if (snapshot.state !== "open") return rejectAction(`The pull request is ${snapshot.state}.`);
  if (head !== snapshot.head) {
    const headChangeText = `from ${head.slice(0, 7)} to ${snapshot.head.slice(0, 7)}`;
    return rejectAction(`The head has moved ${headChangeText}, so the action was not applied.`);
  }

  const actorRole = { isAuthor: user.id === snapshot.author.id, isAdmin: user.isAdmin };
  switch (action.kind) {
    case "confirm":
    case "override": {
      const iteration = findCurrentIteration(pullState);
      if (!iteration) return rejectAction("This commit has no review against its current base yet.");
      const reviewStatus = computeReviewStatus(iteration, history, policy);
      return action.kind === "confirm"
        ? resolveConfirmation(reviewStatus, user, pullState)
        : resolveOverride(action.decision, reviewStatus, actorRole);
    }
    case "dismiss":
    case "restore":
    case "regrade": {
      const finding = history.findings.find(({ number }) => number === action.finding);
      if (!finding) return { actionError: createFindingNotFoundError(action.finding) };
      const actionError = validateFindingAction(finding, action, actorRole);
      const detail =
        action.kind === "regrade" ? { severity: action.severity, replaced: finding.severity } : {};
      return actionError ? { actionError } : { findings: [finding.number], detail };
    }
    case "release":
    case "reject":
      return resolveHoldAction(action, user.login, pullState);
    case "rerun":
      return findActiveIteration(history)?.status === "running"
        ? rejectAction("An iteration is already running.")
        : {};
    case "continue": {
      const actionError = validateContinueAction(pullState, user);
      return actionError ? { actionError } : { detail: { maxUsd: action.maxUsd } };
    }
    case "pause":
      return findActivePause(history) && !findActiveIteration(history)
        ? rejectAction("Tribunal is already paused on this pull request.")
        : {};
    case "resume":
      return findActivePause(history) ? {} : rejectAction("Tribunal is not paused on this pull request.");
  }
}

function resolveConfirmation(
  { iteration, verdict }: ReviewStatus,
  user: ActingUser,
  { history }: PullState,
): ActionResolution {
  if (verdict === "INCOMPLETE")
    return rejectAction("The review is incomplete. Re-run the review, or override its decision.");
  const hasConfirmed = listConfirmations(iteration, history).some(({ actorId }) => actorId === user.id);
  return hasConfirmed ? rejectAction("You have already confirmed this review.") : {};
}

function resolveOverride(
  decision: ReviewStatus["decision"] | null,
  reviewStatus: ReviewStatus,
  actorRole: ActorRole,
): ActionResolution {
  const { iteration, openFindings, verdict, computedDecision, decidingOverride } = reviewStatus;
  if (decision === null && !decidingOverride) return rejectAction("There is no override to withdraw.");
  if (decision === reviewStatus.decision && (decidingOverride || verdict !== "INCOMPLETE"))
    return rejectAction(`The decision is already ${decision}.`);
  const actionError = validateDecisionOverride(reviewStatus, decision ?? computedDecision, actorRole);
  const severitiesByFindingNumber = Object.fromEntries(
    openFindings.map(({ number, severity }) => [number, severity]),
  );
  const detail = {
    decision,
    baseKey: iteration.baseKey,
    seen: severitiesByFindingNumber,
    replaced: computedDecision,
  };
  return actionError ? { actionError } : { detail };
}

function rejectAction(errorMessage: string): ActionResolution {
  return { actionError: createConflictError(errorMessage) };
}
