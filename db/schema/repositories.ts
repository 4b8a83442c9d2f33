import { boolean, index, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { SpendingLimits } from "#/lib/domain/policy/limits.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { ConnectionEventKind } from "#/lib/domain/records/repository.ts";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";

/**
 * A user or organization that has installed the App. `id` is its GitHub id, and `suspended` is true while the
 * installation is suspended.
 */
export const account = pgTable("account", {
  id: createBigintColumn().primaryKey(),
  login: text().notNull(),
  allowlistEntry: text().unique(),
  installationId: createBigintColumn(),
  suspended: boolean().notNull().default(false),
  limits: jsonb().$type<SpendingLimits>().notNull().default({}),
  permissions: jsonb().$type<Record<string, string>>(),
  rateLimitedUntil: createTimestampColumn(),
});

export const repository = pgTable(
  "repository",
  {
    id: createBigintColumn().primaryKey(),
    accountId: createBigintColumn()
      .notNull()
      .references(() => account.id),
    owner: text().notNull(),
    name: text().notNull(),
    connectedAt: createTimestampColumn().notNull(),
    removedAt: createTimestampColumn(),
    configuredAt: createTimestampColumn(),
    pausedAt: createTimestampColumn(),
    disconnectedAt: createTimestampColumn(),
    lastEventAt: createTimestampColumn(),
    policyFile: jsonb().$type<Partial<Policy>>().notNull().default({}),
    policyProblems: jsonb().$type<string[]>().notNull().default([]),
    misnamedPolicyPath: text(),
  },
  (table) => [index().on(table.accountId)],
);

/** An audit log entry for a change to a repository's connection state. */
export const connectionEvent = pgTable(
  "connection_event",
  {
    id: createIdentityColumn(),
    repositoryId: createBigintColumn()
      .notNull()
      .references(() => repository.id),
    kind: text().$type<ConnectionEventKind>().notNull(),
    actor: text().notNull(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.createdAt, table.id)],
);

/** Append-only history of policy edits. The newest row for a `scope` and `scopeId` is the current policy layer. */
export const policyVersion = pgTable(
  "policy_version",
  {
    id: createIdentityColumn(),
    scope: text().$type<"account" | "repository">().notNull(),
    scopeId: createBigintColumn().notNull(),
    body: jsonb().$type<Partial<Policy>>().notNull(),
    author: text().notNull(),
    /** The id of the version that this one restores. */
    restores: createBigintColumn(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.scope, table.scopeId, table.id)],
);

/** Reviews that are never posted. Each uses a separate copy of the pull request's `pull` row. */
export const trial = pgTable(
  "trial",
  {
    id: createIdentityColumn(),
    repositoryId: createBigintColumn()
      .notNull()
      .references(() => repository.id),
    startedBy: text().notNull(),
    /** The pull request rate when the trial started: `opened` pull requests in a period of `days` days. */
    pace: jsonb().$type<{ opened: number; days: number }>().notNull(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.repositoryId)],
);
