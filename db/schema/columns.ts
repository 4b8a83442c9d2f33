import { bigint, timestamp } from "drizzle-orm/pg-core";

// These factories have no return type annotations: Drizzle infers row types from its builder types, which are too long
// to write out.

/** GitHub ids and micro-dollar amounts exceed 2^31 but stay far below 2^53. */
export const createBigintColumn = () => bigint({ mode: "number" });

export const createIdentityColumn = () => createBigintColumn().primaryKey().generatedAlwaysAsIdentity();

export const createTimestampColumn = () => timestamp({ withTimezone: true });

export const createCreatedAtColumn = () => createTimestampColumn().notNull().defaultNow();
