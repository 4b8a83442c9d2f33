import type { Tx } from "#/db/database.ts";
import {
  findPolicyVersion,
  insertPolicyVersion,
  listPullIdsAffectedByPolicy,
  loadPolicyVersions,
  lockPolicyScope,
} from "#/db/queries/policy-versions.ts";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { listValueChanges, type PolicyValues, pickEditableValues } from "#/lib/domain/policy/edit.ts";
import { describeLock } from "#/lib/domain/policy/locks.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { createConflictError, createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { type AddressInput, writeAddress } from "#/lib/server/api/routers/channels/write-address.ts";
import { resumeWaitingIterations } from "#/lib/workflows/iteration/resume-waiting.ts";
import {
  getPolicyScope,
  loadInheritedPolicy,
  loadPolicyResponse,
  type PolicyScopeContext,
  requireValidPolicyValues,
} from "./layers.ts";
import { validateModelNames } from "./validate-model.ts";
import type { PolicyResponse } from "./views.ts";

type PolicyEdit = { baseVersion: number | null; values: Record<string, unknown>; restoredVersionId?: number };

/** Stores `values` and `addresses` in one transaction, so a rejected save changes neither. */
export async function savePolicy(
  context: PolicyScopeContext & RequestContext,
  { baseVersion, values, restoredVersionId, addresses = [] }: PolicyEdit & { addresses?: AddressInput[] },
): Promise<PolicyResponse> {
  const validValues = requireValidPolicyValues(values);
  await context.services.db.transaction(async (tx) => {
    await storePolicyVersion(tx, context, () => validValues, { baseVersion, restoredVersionId });
    for (const address of addresses)
      await writeAddress(tx, { ...context, scope: getPolicyScope(context) }, address);
  });
  // A new version has no spending limits, so it can unblock iterations that the previous version's limits paused.
  await resumeWaitingIterations(context.services);
  return loadPolicyResponse(context);
}

export async function restorePolicy(
  context: PolicyScopeContext & RequestContext,
  { versionId, baseVersion }: { versionId: number; baseVersion: number | null },
): Promise<PolicyResponse> {
  const version = await findPolicyVersion(context.services.db, getPolicyScope(context), versionId);
  if (!version) throw createNotFoundError("version");
  return savePolicy(context, {
    baseVersion,
    values: pickEditableValues(version.body),
    restoredVersionId: versionId,
  });
}

/** Without `baseVersion`, `editValues` applies to the newest version. No version is stored if nothing changes. */
export async function storePolicyVersion(
  tx: Tx,
  context: PolicyScopeContext,
  editValues: (currentValues: PolicyValues, inheritedPolicy: Policy) => PolicyValues,
  { baseVersion, restoredVersionId }: Partial<Omit<PolicyEdit, "values">> = {},
): Promise<void> {
  const scope = getPolicyScope(context);
  await lockPolicyScope(tx, scope);
  const [latestVersion] = await loadPolicyVersions(tx, scope, { limit: 1 });
  if (baseVersion !== undefined && baseVersion !== (latestVersion?.id ?? null)) {
    throw createConflictError(
      latestVersion
        ? `${latestVersion.author} has saved a newer version: the latest version ID is ${latestVersion.id}, but baseVersion is ${baseVersion}. Reload the policy and reapply your edit.`
        : `This policy has no version yet, so baseVersion must be null, but it is ${baseVersion}.`,
    );
  }

  const currentValues = pickEditableValues(latestVersion?.body ?? {});
  const inheritedPolicy = await loadInheritedPolicy(tx, context);
  const values = editValues(currentValues, inheritedPolicy.policy);
  const valueChanges = listValueChanges(currentValues, values);
  if (valueChanges.length === 0) return;
  const issues = valueChanges.flatMap(({ key, after: newValue }) => {
    // Removing a value is always valid, and an unchanged value that was stored before the lock stays ignored.
    if (newValue === undefined) return [];
    const field = `values.${key}`;
    if (key === "locked_keys" && scope.kind === "repository")
      return { field, message: "can be set only in the account's or the instance's policy" };
    const lockingLayer = inheritedPolicy.locks[key];
    if (lockingLayer) return { field, message: describeLock(lockingLayer) };
    return validateModelNames({ [key]: newValue }, inheritedPolicy.policy);
  });
  if (issues.length > 0) throw createValidationError(...issues);
  await insertPolicyVersion(tx, scope, {
    body: values,
    author: context.viewer.login,
    restores: restoredVersionId,
  });
  if (!valueChanges.some(({ key }) => DESCRIPTOR_BY_KEY[key].appliesImmediately)) return;
  for (const pullId of await listPullIdsAffectedByPolicy(tx, scope))
    await context.services.jobs.enqueue(tx, "sync", pullId);
}
