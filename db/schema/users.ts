import { index, pgTable, text } from "drizzle-orm/pg-core";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";

/** A user who has signed in. `id` is the GitHub user id. */
export const appUser = pgTable("person", {
  id: createBigintColumn().primaryKey(),
  login: text().notNull(),
  name: text(),
  /** The encrypted OAuth tokens. Null after they are revoked or can no longer be refreshed. */
  encryptedTokens: text(),
  /** Set while one process exchanges the refresh token, which is single-use. */
  renewingUntil: createTimestampColumn(),
  signedInAt: createTimestampColumn().notNull(),
});

const createUserIdColumn = () =>
  createBigintColumn()
    .notNull()
    .references(() => appUser.id);

export const session = pgTable(
  "session",
  {
    /** The SHA-256 of the cookie. */
    digest: text().primaryKey(),
    personId: createUserIdColumn(),
    expiresAt: createTimestampColumn().notNull(),
  },
  (table) => [index().on(table.personId)],
);

export const personalToken = pgTable(
  "personal_token",
  {
    id: createIdentityColumn(),
    personId: createUserIdColumn(),
    name: text().notNull(),
    /** The SHA-256 of the token. */
    digest: text().notNull().unique(),
    /** The token's last characters, for display. */
    hint: text().notNull(),
    /** The token's maximum access level. */
    ceiling: text().$type<AccessLevel>().notNull(),
    createdAt: createCreatedAtColumn(),
    expiresAt: createTimestampColumn(),
    lastUsedAt: createTimestampColumn(),
  },
  (table) => [index().on(table.personId)],
);
