import { type SQL, type SQLWrapper, sql } from "drizzle-orm";

/**
 * An SQL expression that sends `payload` to the listeners of `channel` when the transaction commits.
 * Use it instead of `pg_notify`. It also stores the message while any process polls: see polling-listener.ts.
 */
export function publishMessage(channel: string, payload: string | SQLWrapper): SQL {
  return sql`tribunal_pubsub.publish(${channel}, ${payload})`;
}
