import * as z from "zod";
import type { Tx } from "#/db/database.ts";
import {
  insertConnectionEvent,
  listPullIdsToResume,
  markOpenPullsAsBacklog,
} from "#/db/queries/connections.ts";
import { stopTrials } from "#/db/queries/details/trial.ts";
import {
  listRepositoryPullIdsWithOutput,
  lockRepository,
  updateRepository,
} from "#/db/queries/repositories.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import type { PolicyValues } from "#/lib/domain/policy/edit.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { ConnectionEventKind, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { createConflictError } from "#/lib/server/api/errors.ts";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { storePolicyVersion } from "#/lib/server/api/routers/policy/save.ts";
import { baseVersionSchema } from "#/lib/server/api/routers/policy/views.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import type { RepositoryContext } from "./github.ts";
import {
  connectionOptionsSchema,
  loadRepositoryResponse,
  type RepositoryResponse,
  repositoryResponseSchema,
} from "./view.ts";

const repositoryIdInputSchema = z.strictObject({ repositoryId: idSchema });

export const connectRepository = createRepositoryProcedure("admin")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/connect",
    summary: "Connect a repository, or change its mode and options",
    description:
      "Stores only the values that differ from the effective policy, so the others stay inherited. " +
      "In the mode `decide`, the App's approval can count toward a branch's required reviews.",
  })
  .input(
    repositoryIdInputSchema.extend({
      ...connectionOptionsSchema.partial().shape,
      baseVersion: baseVersionSchema.optional(),
    }),
  )
  .output(repositoryResponseSchema)
  .handler(({ context, input: { repositoryId, baseVersion, ...selectedValues } }) =>
    updateConnection(context, async (tx, { disconnectedAt }, now) => {
      await storePolicyVersion(tx, context, createOptionsEdit(selectedValues), { baseVersion });
      if (!disconnectedAt) return { configuredAt: now };
      for (const pullId of await markOpenPullsAsBacklog(tx, repositoryId))
        await context.jobs.enqueue(tx, "sync", pullId);
      await requestSweep(context.services, tx);
      return { configuredAt: now, connectedAt: now, disconnectedAt: null };
    }),
  );

/**
 * Sets the mode in a bulk update, and has no route. Unlike `connectRepository`, it never reconnects a disconnected
 * repository.
 */
export const setMode = createRepositoryProcedure("admin")
  .input(repositoryIdInputSchema.extend({ mode: connectionOptionsSchema.shape.mode }))
  .output(repositoryResponseSchema)
  .handler(({ context, input: { mode } }) =>
    updateConnection(context, async (tx, { disconnectedAt, configuredAt }, now) => {
      if (disconnectedAt) throw createConflictError("This repository is disconnected. Connect it instead.");
      await storePolicyVersion(tx, context, createOptionsEdit({ mode }));
      return { configuredAt: configuredAt ?? now };
    }),
  );

export const pauseRepository = createRepositoryProcedure("admin")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/pause",
    summary: "Pause reviews, responses and merges in a repository",
  })
  .input(repositoryIdInputSchema)
  .output(repositoryResponseSchema)
  .handler(({ context }) =>
    updateConnection(context, async (tx, { pausedAt, disconnectedAt }, now) => {
      if (disconnectedAt)
        throw createConflictError("This repository is disconnected, so there is nothing to pause.");
      await enqueuePullSyncs(tx, context);
      return { pausedAt: pausedAt ?? now };
    }),
  );

export const resumeRepository = createRepositoryProcedure("admin")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/resume",
    summary: "Resume a paused repository",
  })
  .input(repositoryIdInputSchema)
  .output(repositoryResponseSchema)
  .handler(({ context }) =>
    updateConnection(context, async (tx, row) => {
      if (row.disconnectedAt)
        throw createConflictError("This repository is disconnected. Connect it instead.");
      for (const pullId of await listPullIdsToResume(tx, row)) await context.jobs.enqueue(tx, "sync", pullId);
      return { pausedAt: null };
    }),
  );

export const disconnectRepository = createRepositoryProcedure("admin")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/disconnect",
    summary: "Disconnect a repository, and keep its history",
  })
  .input(repositoryIdInputSchema)
  .output(repositoryResponseSchema)
  .handler(({ context }) =>
    updateConnection(context, async (tx, { id, disconnectedAt }, now) => {
      await stopTrials(tx, id, "The repository was disconnected", now);
      await enqueuePullSyncs(tx, context);
      return { disconnectedAt: disconnectedAt ?? now, pausedAt: null };
    }),
  );

/** Returns an edit that stores only those `options` that differ from the effective policy. */
function createOptionsEdit(
  options: Partial<z.infer<typeof connectionOptionsSchema>>,
): (currentValues: PolicyValues, inheritedPolicy: Policy) => PolicyValues {
  return (currentValues, inheritedPolicy) => {
    const changedKeys = connectionOptionsSchema
      .keyof()
      .options.filter(
        (key) => options[key] !== undefined && options[key] !== (currentValues[key] ?? inheritedPolicy[key]),
      );
    return { ...currentValues, ...Object.fromEntries(changedKeys.map((key) => [key, options[key]])) };
  };
}

/** Calls `computeChanges` with the locked repository row. Jobs that it enqueues start only after the commit. */
async function updateConnection(
  context: RepositoryContext & { level: AccessLevel; viewer: Viewer },
  computeChanges: (tx: Tx, row: RepositoryRow, now: Date) => Promise<Partial<RepositoryRow>>,
): Promise<RepositoryResponse> {
  const { db, now } = context.services;
  const updatedRepository = await db.transaction(async (tx) => {
    const row = (await lockRepository(tx, context.repository.id)) ?? context.repository;
    if (row.removedAt)
      throw createConflictError(`The App is no longer installed on ${row.owner}/${row.name}.`);
    const columns = await computeChanges(tx, row, now());
    await updateRepository(tx, row.id, columns);
    const updatedRow = { ...row, ...columns };
    const eventKind = getConnectionEventKind(row, updatedRow);
    if (eventKind)
      await insertConnectionEvent(tx, { repositoryId: row.id, kind: eventKind, actor: context.viewer.login });
    return updatedRow;
  });
  return loadRepositoryResponse({ ...context, repository: updatedRepository });
}

/** Returns null if the connection state is unchanged. A change of mode is recorded as a policy version instead. */
function getConnectionEventKind(
  previousRow: RepositoryRow,
  updatedRow: RepositoryRow,
): ConnectionEventKind | null {
  if (updatedRow.disconnectedAt) return previousRow.disconnectedAt ? null : "disconnected";
  if (previousRow.disconnectedAt || (updatedRow.configuredAt && !previousRow.configuredAt))
    return "connected";
  if (updatedRow.pausedAt) return previousRow.pausedAt ? null : "paused";
  return previousRow.pausedAt ? "resumed" : null;
}

async function enqueuePullSyncs(tx: Tx, { services, repository }: RepositoryContext): Promise<void> {
  for (const pullId of await listRepositoryPullIdsWithOutput(tx, repository.id))
    await services.jobs.enqueue(tx, "sync", pullId);
}
