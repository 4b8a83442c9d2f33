import type { Db } from "#/db/database.ts";
import { listRepositoryPolicies } from "#/db/queries/lists/repositories.ts";
import { loadStoredAccountLayers, loadStoredLayers } from "#/db/queries/policy.ts";
import { loadPolicyVersions, type PolicyScope } from "#/db/queries/policy-versions.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import {
  type PolicyValues,
  pickEditableValues,
  pickOwnerValues,
  validatePolicyValues,
} from "#/lib/domain/policy/edit.ts";
import { type EffectivePolicy, type PolicyLayers, resolvePolicy } from "#/lib/domain/policy/layers.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { Budget } from "#/lib/engine/budget/admission.ts";
import { createValidationError } from "#/lib/server/api/errors.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { loadMonthBudget } from "#/lib/workflows/iteration/ledger.ts";
import type { Services } from "#/lib/workflows/services.ts";
import type { PolicyResponse } from "./views.ts";

/** The scope is `repository` if it is set, and otherwise `account`. */
export type PolicyScopeContext = {
  services: Services;
  viewer: Viewer;
  level: AccessLevel;
  account: AccountRow;
  repository?: RepositoryRow;
};

export function getPolicyScope({ account, repository }: PolicyScopeContext): PolicyScope {
  return repository ? { kind: "repository", id: repository.id } : { kind: "account", id: account.id };
}

export function getPolicyScopeName({ account, repository }: PolicyScopeContext): string {
  return repository ? `${repository.owner}/${repository.name}` : account.login;
}

export function requireValidPolicyValues(draft: Record<string, unknown>): PolicyValues {
  const validationResult = validatePolicyValues(draft);
  if (validationResult.ok) return validationResult.values;
  throw createValidationError(
    ...validationResult.problems
      .slice(0, 20)
      .map(({ field, message }) => ({ field: `values.${field}`, message })),
  );
}

export async function loadAccountLayers(
  { db, instancePolicy }: Services,
  accountId: number,
): Promise<PolicyLayers> {
  const layersByAccount = await loadStoredAccountLayers(db, [accountId]);
  return { instance: instancePolicy, ...layersByAccount.get(accountId) };
}

/** Returns each of `accounts` with its policy layers and its budget for the current month. */
export async function loadAccountBudgets<Account extends { id: number }>(
  { db, instancePolicy, now }: Services,
  accounts: Account[],
): Promise<{ account: Account; layers: PolicyLayers; monthBudget: Budget }[]> {
  const layersByAccount = await loadStoredAccountLayers(
    db,
    accounts.map(({ id }) => id),
  );
  return Promise.all(
    accounts.map(async (account) => {
      const layers = { instance: instancePolicy, ...layersByAccount.get(account.id) };
      const { policy } = resolvePolicy(layers);
      return {
        account,
        layers,
        monthBudget: await loadMonthBudget(db, { accountId: account.id, policy }, now()),
      };
    }),
  );
}

/** Returns the repositories in `scope`, each with its `repository` and `file` layers. */
export async function loadRepositoryLayers(
  { db }: Services,
  scope: RepositoryScope,
  accountId?: number,
): Promise<{ row: RepositoryRow; layers: PolicyLayers }[]> {
  const rows = await listRepositoryPolicies(db, scope, accountId);
  return rows.map(({ repository, version }) => ({
    row: repository,
    layers: { repository: version?.body ?? {}, file: repository.policyFile },
  }));
}

/** Returns the effective policy of the layers that precede the layer that `context` edits. */
export async function loadInheritedPolicy(db: Db, context: PolicyScopeContext): Promise<EffectivePolicy> {
  const layersByAccount = await loadStoredAccountLayers(db, [context.account.id]);
  const storedLayers = layersByAccount.get(context.account.id) ?? {};
  const account = context.repository ? storedLayers.account : pickOwnerValues(storedLayers.account);
  return resolvePolicy({ instance: context.services.instancePolicy, account });
}

export async function loadPolicyResponse(context: PolicyScopeContext): Promise<PolicyResponse> {
  const { services, account, repository, level } = context;
  const scope = getPolicyScope(context);
  const [[version], storedLayers, inheritedPolicy] = await Promise.all([
    loadPolicyVersions(services.db, scope, { limit: 1 }),
    loadStoredLayers(services.db, { id: repository?.id ?? 0, accountId: account.id }),
    loadInheritedPolicy(services.db, context),
  ]);
  const layers = { instance: services.instancePolicy, ...storedLayers };
  const file = repository?.policyFile ?? {};
  return {
    name: getPolicyScopeName(context),
    account,
    canEdit: level === "admin",
    version: version ? { ...version, createdAt: version.createdAt.toISOString() } : null,
    values: pickEditableValues(version?.body ?? {}),
    inherited: inheritedPolicy,
    file,
    fileProblems: repository?.policyProblems ?? [],
    effective: resolvePolicy({ ...layers, file }),
  };
}
