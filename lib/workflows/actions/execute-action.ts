import { randomUUID } from "node:crypto";
import { lockPull } from "#/db/queries/pull-history.ts";
import { type ActionError, createConflictError } from "#/lib/domain/findings/validate-action.ts";
import type { WriterAction } from "#/lib/domain/pull/action.ts";
import { applyHistoryChanges, type HistoryChange } from "#/lib/domain/pull/history-change.ts";
import { planActs } from "#/lib/domain/pull/plan-acts.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { type ActingUser, type ActionEffects, resolveAction } from "#/lib/domain/pull/resolve-action.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { openRepositoryMirror } from "#/lib/workflows/mirror.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { loadPullState } from "#/lib/workflows/sync/load-pull-state.ts";
import { maskReasons, planReconcile } from "#/lib/workflows/sync/plan-reconcile.ts";
import { reloadHistory } from "#/lib/workflows/sync/reload-history.ts";
import { storeHistoryChanges } from "#/lib/workflows/sync/store-changes.ts";
import { findFileWithSyntaxError, planHoldAction } from "./holds.ts";
import { type ActionPreview, buildActionPreview } from "./preview.ts";
import { validateMonthlyLimit } from "./validate-monthly-limit.ts";

/** The caller has checked that `user` has write permission. */
export type ActionRequest = {
  pullContext: PullContext;
  head: string;
  user: ActingUser;
  action: WriterAction;
};

export class ActionRejectedError extends Error {
  readonly actionError: ActionError;

  constructor(actionError: ActionError) {
    super(actionError.text);
    this.actionError = actionError;
  }
}

/** Records `request.action`. The next sync applies it on GitHub. */
export async function executeAction(services: Services, request: ActionRequest): Promise<ActionRow> {
  const loadedState = await reloadPullState(services, request);
  return services.db.transaction(async (tx) => {
    const pull = await lockPull(tx, loadedState.pull.id);
    const pullState = await reloadHistory(tx, loadedState, pull);
    const [actionRow] = await storeHistoryChanges(tx, pullState, await planAction(pullState, request));
    await services.jobs.enqueue(tx, "sync", pull.id);
    return actionRow as ActionRow;
  });
}

/**
 * Plans `request.action` and the next sync with the functions that `executeAction` and `syncPull` use, and stores
 * neither plan.
 */
export async function previewAction(services: Services, request: ActionRequest): Promise<ActionPreview> {
  const loadedState = await reloadPullState(services, request);
  const pullState = applyHistoryChanges(loadedState, await planAction(loadedState, request));
  return buildActionPreview(await planReconcile(services.db, pullState, applyHistoryChanges));
}

/** Reloads the pull request of `request` from GitHub, because the webhook of a push may be delayed or missed. */
async function reloadPullState(services: Services, request: ActionRequest): Promise<PullState> {
  const { pullContext } = request;
  const { installationId, suspended } = pullContext.account;
  if (pullContext.pull.trialId !== null)
    throw new ActionRejectedError(
      createConflictError(
        `This pull request is a copy in trial ${pullContext.pull.trialId}, so no action can be applied on GitHub.`,
      ),
    );
  if (
    installationId === null ||
    suspended ||
    pullContext.repository.removedAt ||
    pullContext.repository.disconnectedAt
  )
    throw new ActionRejectedError(
      createConflictError(
        `Repository ${pullContext.repository.owner}/${pullContext.repository.name} is not connected.`,
      ),
    );
  const installation = await services.github.getInstallation(installationId);
  const pullState = await loadPullState(services, installation, pullContext);
  if (!pullState)
    throw new ActionRejectedError(
      createConflictError(`Pull request #${pullContext.pull.number} was not found on GitHub.`),
    );
  if (pullState.snapshot.head !== pullContext.pull.head)
    await services.jobs.enqueue(services.db, "sync", pullContext.pull.id);

  // Edited fixes are parsed here, so that no git fetch runs under the pull request's lock.
  const { fixes } = requireActionEffects(request, pullState);
  if (request.action.kind === "continue") {
    const budgetScope = { accountId: pullContext.account.id, policy: pullState.policy };
    const actionError = await validateMonthlyLimit(services, budgetScope, request.action.maxUsd);
    if (actionError) throw new ActionRejectedError(actionError);
  }
  if (fixes) {
    const mirror = await openRepositoryMirror(services, installation, pullContext.repository, {
      commits: [fixes.parentSha],
    });
    const invalidPath = await findFileWithSyntaxError(mirror, fixes);
    if (invalidPath)
      throw new ActionRejectedError(
        createConflictError(`With your edit, ${invalidPath} would no longer parse.`),
      );
  }
  return pullState;
}

function requireActionEffects({ action, head, user }: ActionRequest, pullState: PullState): ActionEffects {
  const resolution = resolveAction(action, head, user, pullState);
  if ("actionError" in resolution) throw new ActionRejectedError(resolution.actionError);
  return resolution;
}

async function planAction(pullState: PullState, request: ActionRequest): Promise<HistoryChange[]> {
  const { action, user } = request;
  const { fixes = null, ...actionEffects } = requireActionEffects(request, pullState);

  const actorFields = { source: `dashboard:${randomUUID()}`, actor: user.login, actorId: user.id };
  const reason = "reason" in action ? action.reason : null;
  const actionRows = await maskReasons([
    { ...actorFields, ...actionEffects, kind: action.kind, reason, origin: null, response: null },
  ]);
  const holdChanges = "holdId" in action ? await planHoldAction(pullState, action, user.login, fixes) : [];
  return [...planActs(pullState, actionRows), ...holdChanges];
}
