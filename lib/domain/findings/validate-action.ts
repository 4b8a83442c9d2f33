import { DECISIONS, type Decision, type ReviewConclusion } from "./decision.ts";
import { type Disposition, type FindingStatus, formatFindingId } from "./finding.ts";
import type { Severity } from "./severity.ts";

/** A writer's role in one pull request. */
export type ActorRole = { isAuthor: boolean; isAdmin: boolean };

export type FindingAction =
  { kind: "dismiss" } | { kind: "restore" } | { kind: "regrade"; severity: Severity };

/** `forbidden` depends on the actor. `conflict` depends on the current state and applies to every actor. */
export type ActionError = { kind: "forbidden" | "conflict"; text: string };

export type FindingActionTarget = { number: number; status: FindingStatus | Disposition; severity: Severity };

/** Statuses of kept findings that are neither fixed nor judged to be incorrect. */
export const UNREFUTED_STATUSES: FindingActionTarget["status"][] = ["open", "deferred", "conceded"];

export function isActionApplicable(
  kind: FindingAction["kind"],
  status: FindingActionTarget["status"],
): boolean {
  if (kind === "restore") return status !== "open" && status !== "merged";
  return kind === "dismiss" ? UNREFUTED_STATUSES.includes(status) : status === "open";
}

export function validateFindingAction(
  { number, status, severity }: FindingActionTarget,
  action: FindingAction,
  actorRole: ActorRole,
): ActionError | null {
  const id = formatFindingId(number);
  if (!isActionApplicable(action.kind, status)) {
    if (status === "merged") return createConflictError(`${id} was merged into another finding.`);
    return createConflictError(
      status === "open" ? `${id} is open already.` : `${id} is not open: it is ${status}.`,
    );
  }
  if (action.kind === "regrade" && action.severity === severity)
    return createConflictError(`${id} is a ${severity} already.`);
  if (action.kind === "restore" || severity !== "P0") return null;
  const verb = action.kind === "dismiss" ? "dismiss" : "lower";
  return requireAdminIfAuthor(actorRole, `${id} is a P0 on your own pull request. To ${verb} it yourself`);
}

/** Overriding a blocking or incomplete review with COMMENT passes the check, so it needs the same rights as APPROVE. */
export function validateDecisionOverride(
  currentConclusion: ReviewConclusion,
  requestedDecision: Decision,
  actorRole: ActorRole,
): ActionError | null {
  const isLessStrict = DECISIONS.indexOf(requestedDecision) < DECISIONS.indexOf(currentConclusion.decision);
  const isPassingIncompleteReview =
    currentConclusion.verdict === "INCOMPLETE" && requestedDecision !== "REQUEST_CHANGES";
  return isLessStrict || isPassingIncompleteReview
    ? requireAdminIfAuthor(actorRole, "This is your own pull request. To let it through yourself")
    : null;
}

export function createFindingNotFoundError(number: number): ActionError {
  return createConflictError(`There is no finding ${formatFindingId(number)} on this pull request.`);
}

export function createConflictError(text: string): ActionError {
  return { kind: "conflict", text };
}

function requireAdminIfAuthor(
  { isAuthor, isAdmin }: ActorRole,
  actionDescription: string,
): ActionError | null {
  return isAuthor && !isAdmin
    ? { kind: "forbidden", text: `${actionDescription} takes admin rights. Any other writer can do it.` }
    : null;
}
