import type { Tx } from "#/db/database.ts";
import { listAccountsByIds } from "#/db/queries/accounts.ts";
import { insertRerunActions, listPullIdsAtHead, type PullReference } from "#/db/queries/pull-discovery.ts";
import { listRepositoriesByIds } from "#/db/queries/repositories.ts";
import { revokeUserAccess } from "#/db/queries/users.ts";
import type { AppIdentity } from "#/lib/adapters/github/app.ts";
import { matchesEvent } from "#/lib/adapters/github/webhook-events.ts";
import { createDeliveryOutcome, type DeliveryOutcome } from "#/lib/domain/records/delivery.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { Services } from "#/lib/workflows/services.ts";
import {
  describeDisallowedAccount,
  isAccountAllowed,
  recordAccount,
  recordRepository,
} from "#/lib/workflows/sweep/accounts.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import { getWebhookTarget, type IncomingDelivery, type WebhookTarget } from "./payload.ts";

/** Either a final `outcome`, or the pull requests to sync: one by `pullReference`, or several by `pullIds`. */
export type DeliveryRoute = Partial<DeliveryOutcome> & {
  pullReference?: PullReference;
  pullIds?: number[];
  repository?: RepositoryRow;
};

type RowCache = { accountsById: Map<number, AccountRow>; repositoriesById: Map<number, RepositoryRow> };

/** Preloads the accounts and repositories of `batch`. Call the returned function sequentially for each delivery. */
export async function createRouter(
  services: Services,
  tx: Tx,
  identity: AppIdentity,
  batch: IncomingDelivery[],
): Promise<(delivery: IncomingDelivery) => Promise<DeliveryRoute>> {
  const payloadRepositories = batch.flatMap(({ payload }) => payload.repository ?? []);
  const [ownerIds, repositoryIds] = [
    payloadRepositories.map(({ owner }) => owner.id),
    payloadRepositories.map(({ id }) => id),
  ];
  const [accountsById, repositoriesById] = await Promise.all([
    listAccountsByIds(tx, ownerIds).then(indexById),
    listRepositoriesByIds(tx, repositoryIds).then(indexById),
  ]);
  return (delivery) => routeDelivery(services, tx, identity, { accountsById, repositoriesById }, delivery);
}

async function routeDelivery(
  services: Services,
  tx: Tx,
  { slug, ownerId }: AppIdentity,
  rowCache: RowCache,
  delivery: IncomingDelivery,
): Promise<DeliveryRoute> {
  const { allowedAccounts, now } = services;
  const { event, payload } = delivery;
  if (matchesEvent({ event, ...payload }, ["github_app_authorization.revoked"]) && payload.sender) {
    await revokeUserAccess(tx, payload.sender.id);
    return createDeliveryOutcome("acted", "Ended the user's sessions and tokens");
  }
  const webhookTarget = getWebhookTarget(event, payload, slug);
  if (webhookTarget.kind === "ignored")
    return createDeliveryOutcome(webhookTarget.isOwnEvent ? "own_event" : "ignored", webhookTarget.reason);
  if (webhookTarget.kind === "installations") {
    await requestSweep(services, tx);
    return createDeliveryOutcome("acted", "Queued a sweep of the installations");
  }

  const { repository: payloadRepository, installation } = payload;
  if (!payloadRepository || !installation)
    return createIgnoredRoute("it names no repository or no installation");
  const allowlist = { ownerId, names: allowedAccounts };
  const owner = { ...payloadRepository.owner, installationId: installation.id };
  // A delivery can be stale, so it never overwrites stored rows. A mismatch requests a sweep.
  const accountRow = rowCache.accountsById.get(owner.id) ?? (await recordAccount(tx, owner, allowlist));
  rowCache.accountsById.set(accountRow.id, accountRow);
  if (!isAccountAllowed(accountRow, allowlist))
    return createIgnoredRoute(describeDisallowedAccount(accountRow));
  const repositoryValues = {
    id: payloadRepository.id,
    owner: owner.login,
    name: payloadRepository.name,
    accountId: owner.id,
  };
  const repositoryRow =
    rowCache.repositoriesById.get(payloadRepository.id) ??
    (await recordRepository(tx, repositoryValues, now()));
  if (
    !matchesRow(accountRow, { ...owner, suspended: false }) ||
    !matchesRow(repositoryRow, { ...repositoryValues, removedAt: null })
  )
    await requestSweep(services, tx);
  rowCache.repositoriesById.set(repositoryRow.id, repositoryRow);
  if (repositoryRow.disconnectedAt)
    return { repository: repositoryRow, ...createIgnoredRoute("the repository is disconnected") };

  return webhookTarget.kind === "pull"
    ? {
        repository: repositoryRow,
        pullReference: {
          repositoryId: repositoryRow.id,
          number: webhookTarget.number,
          isAutoReviewable: webhookTarget.isCodeChange,
        },
      }
    : {
        repository: repositoryRow,
        ...(await routeByHead(tx, repositoryRow.id, webhookTarget, delivery, now())),
      };
}

async function routeByHead(
  tx: Tx,
  repositoryId: number,
  { kind, head }: Extract<WebhookTarget, { head: string }>,
  { guid, payload: { sender } }: IncomingDelivery,
  now: Date,
): Promise<DeliveryRoute> {
  const pullIds = await listPullIdsAtHead(tx, repositoryId, head, kind === "ci" ? "awaiting-ci" : "open");
  if (pullIds.length === 0)
    return createIgnoredRoute(
      kind === "ci" ? "nothing waits for this check" : "no open pull request is at that commit",
    );

  // A sync cannot read a re-run request from GitHub, so it is stored here. GitHub shows the button only to users with
  // write access.
  if (kind === "rerun") {
    await insertRerunActions(tx, pullIds, {
      actor: sender?.login ?? "ghost",
      actorId: sender?.id,
      source: `delivery:${guid}`,
      head,
      createdAt: now,
    });
  }
  return { pullIds };
}

function indexById<Row extends { id: number }>(rows: Row[]): Map<number, Row> {
  return new Map(rows.map((row) => [row.id, row]));
}

function matchesRow<Row>(row: Row, expectedColumns: Partial<Row>): boolean {
  return Object.entries(expectedColumns).every(([key, value]) => row[key as keyof Row] === value);
}

function createIgnoredRoute(reason: string): DeliveryRoute {
  return createDeliveryOutcome("ignored", reason);
}
