import type { Tx } from "#/db/database.ts";
import {
  findStoredGuids,
  listUnroutedDeliveries,
  type NewDelivery,
  upsertDeliveries,
} from "#/db/queries/deliveries.ts";
import { updateLastEventTimes } from "#/db/queries/repositories.ts";
import type { AppIdentity } from "#/lib/adapters/github/app.ts";
import { createBatcher } from "#/lib/concurrency/batches.ts";
import { findIdentity } from "#/lib/workflows/app-identity.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import { extractLabeling, getWebhookTarget, type IncomingDelivery, payloadSchema } from "./payload.ts";
import { createPullRecorder, type PullRecorder } from "./pull-references.ts";
import { createRouter, type DeliveryRoute } from "./route-delivery.ts";

type RoutingContext = {
  findRoute(delivery: IncomingDelivery): Promise<DeliveryRoute>;
  recordPulls: PullRecorder;
};

const batchersByServices = new WeakMap<Services, (delivery: IncomingDelivery) => Promise<string>>();

/**
 * Stores a delivery and enqueues its jobs in one transaction, shared with concurrent deliveries. Returns the
 * message for GitHub's delivery log.
 */
export function ingestWebhook(services: Services, delivery: IncomingDelivery): Promise<string> {
  const createDeliveryBatcher = (): ((delivery: IncomingDelivery) => Promise<string>) =>
    createBatcher((batch: IncomingDelivery[]) => storeBatch(services, batch));
  return batchersByServices.getOrInsertComputed(services, createDeliveryBatcher)(delivery);
}

/** Routes the deliveries that were stored while the App's identity was unknown, oldest first. */
export async function routeStoredDeliveries(services: Services): Promise<void> {
  const { db, github, log } = services;
  for (const { guid, event, payload } of await listUnroutedDeliveries(db)) {
    const identity = await github.getIdentity();
    await db
      .transaction(async (tx) => {
        const batch = [{ guid, event, payload: payloadSchema.parse(payload) }];
        await routeDeliveries(services, tx, await loadRoutingContext(services, tx, identity, batch), batch);
      })
      .catch((err) =>
        log.error({ err, guid }, "Could not route a stored delivery; the next sweep retries it"),
      );
  }
}

async function storeBatch(services: Services, batch: IncomingDelivery[]): Promise<string[]> {
  const identity = await findIdentity(services);
  return services.db.transaction(async (tx) => {
    const guids = batch.map(({ guid }) => guid);
    const [storedGuids, routingContext] = await Promise.all([
      findStoredGuids(tx, guids),
      identity && loadRoutingContext(services, tx, identity, batch),
    ]);
    const newDeliveries = batch.filter(
      ({ guid }, index) => !storedGuids.has(guid) && guids.indexOf(guid) === index,
    );
    const routesByDelivery = routingContext
      ? await routeDeliveries(services, tx, routingContext, newDeliveries)
      : await storeUnroutedDeliveries(services, tx, newDeliveries);
    return batch.map((delivery) =>
      newDeliveries.includes(delivery)
        ? (routesByDelivery.get(delivery)?.outcome ?? "Queued")
        : "Already received",
    );
  });
}

async function storeUnroutedDeliveries(
  services: Services,
  tx: Tx,
  batch: IncomingDelivery[],
): Promise<Map<IncomingDelivery, DeliveryRoute>> {
  if (batch.length > 0)
    await Promise.all([upsertDeliveries(tx, batch.map(toDeliveryRow)), requestSweep(services, tx)]);
  return new Map();
}

/** Reads the rows that routing `batch`, or any part of it, needs. */
async function loadRoutingContext(
  services: Services,
  tx: Tx,
  identity: AppIdentity,
  batch: IncomingDelivery[],
): Promise<RoutingContext> {
  // Most deliveries report the App's own writes, and are ignored without reading a row.
  const relevantDeliveries = batch.filter(
    ({ event, payload }) => getWebhookTarget(event, payload, identity.slug).kind !== "ignored",
  );
  const [findRoute, recordPulls] = await Promise.all([
    createRouter(services, tx, identity, relevantDeliveries),
    createPullRecorder(tx, relevantDeliveries),
  ]);
  return { findRoute, recordPulls };
}

async function routeDeliveries(
  services: Services,
  tx: Tx,
  { findRoute, recordPulls }: RoutingContext,
  batch: IncomingDelivery[],
): Promise<Map<IncomingDelivery, DeliveryRoute>> {
  const routesByDelivery = new Map<IncomingDelivery, DeliveryRoute>();
  if (batch.length === 0) return routesByDelivery;
  for (const delivery of batch) routesByDelivery.set(delivery, await findRoute(delivery));

  const getPullId = await recordPulls(
    [...routesByDelivery.values()].flatMap(({ pullReference }) => pullReference ?? []),
  );
  const listPullIds = ({ pullReference, pullIds = [] }: DeliveryRoute): number[] =>
    pullReference ? [getPullId(pullReference)] : pullIds;
  const rows = [...routesByDelivery].map(([delivery, route]) => ({
    ...toDeliveryRow(delivery),
    pullId: listPullIds(route)[0],
    outcome: route.outcome,
    outcomeCode: route.outcomeCode,
  }));
  const repositories = [...routesByDelivery.values()].flatMap(({ repository }) => repository ?? []);
  await Promise.all([
    // If another process received the same delivery, its sync is enqueued twice, which is harmless.
    upsertDeliveries(tx, rows),
    updateLastEventTimes(tx, repositories, services.now()),
    services.jobs.enqueueAll(tx, "sync", [...routesByDelivery.values()].flatMap(listPullIds)),
  ]);
  return routesByDelivery;
}

function toDeliveryRow(delivery: IncomingDelivery): NewDelivery {
  return { ...delivery, action: delivery.payload.action, labeling: extractLabeling(delivery.payload) };
}
