import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { isNotFound } from "#/lib/adapters/github/api.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { listInvolvedLogins } from "#/lib/domain/pull/involved-users.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { refreshPolicy } from "#/lib/workflows/load-policy.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";

/** Observe mode withdraws every approval, change request and merge queue entry, and posts nothing new. */
const POLICY_OVERRIDES_BY_INACTIVE_REASON: Record<
  NonNullable<PullState["inactiveReason"]>,
  Partial<Policy>
> = {
  paused: { merge: false },
  disconnected: { mode: "observe", respond: false, merge: false, notify: [] },
};

/** Loads `pull` from GitHub and its history from the database. Returns null if it is not found on GitHub. */
export async function loadPullState(
  services: Services,
  installation: InstallationClient,
  { pull, repository }: PullContext,
): Promise<PullState | null> {
  const now = services.now();
  const [snapshot, history, { slug }] = await Promise.all([
    installation
      .readPull({ ...repository, number: pull.number })
      .catch((error) => (isNotFound(error) ? null : Promise.reject(error))),
    loadPullHistory(services.db, pull.id),
    services.github.getIdentity(),
  ]);
  // The stored name may now belong to another repository.
  if (snapshot?.repository.id !== repository.id) return null;
  if (snapshot.repository.owner !== repository.owner) {
    await requestSweep(services, services.db);
    throw new Error(
      `Owner of repository ${repository.id} changed from "${repository.owner}" to "${snapshot.repository.owner}"; sync is deferred until the next sweep.`,
    );
  }

  const effectivePolicy = await refreshPolicy(services, repository, snapshot.repository.policySource);
  const { connectedAt, pausedAt, disconnectedAt } = repository;
  const inactiveReason: PullState["inactiveReason"] = disconnectedAt ? "disconnected" : pausedAt && "paused";
  const policy = {
    ...effectivePolicy.policy,
    ...(inactiveReason && POLICY_OVERRIDES_BY_INACTIVE_REASON[inactiveReason]),
  };
  const pageUrl = `${services.publicUrl}/pulls/${pull.id}`;
  const partialState = {
    ...effectivePolicy,
    policy,
    snapshot,
    history,
    pull,
    connectedAt,
    inactiveReason,
    appSlug: slug,
    pageUrl,
    now,
  };
  const permissionEntries = await Promise.all(
    listInvolvedLogins(partialState).map(
      async (login) => [login, await installation.getPermission(snapshot.repository, login)] as const,
    ),
  );
  return { ...partialState, permissions: new Map(permissionEntries) };
}
