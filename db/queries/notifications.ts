import { and, eq, inArray, isNotNull, ne } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { notification, pull } from "#/db/schema/index.ts";

export type NewNotification = typeof notification.$inferInsert;
type NotificationRow = typeof notification.$inferSelect;

/** Returns undefined if the pull request already has a notification with this `key` for `channel`. */
export async function insertNotification(db: Db, values: NewNotification): Promise<number | undefined> {
  const [row] = await db
    .insert(notification)
    .values(values)
    .onConflictDoNothing()
    .returning({ id: notification.id });
  return row?.id;
}

export async function findNotification(db: Db, id: number): Promise<NotificationRow | undefined> {
  const [row] = await db.select().from(notification).where(eq(notification.id, id));
  return row;
}

export async function recordNotificationAttempt(
  db: Db,
  id: number,
  attemptColumns: Pick<NewNotification, "status" | "attempts" | "error" | "sentAt">,
): Promise<void> {
  await db.update(notification).set(attemptColumns).where(eq(notification.id, id));
}

export async function failPendingNotifications(
  db: Db,
  repositoryId: number,
  errorMessage: string,
): Promise<void> {
  const pullIds = db.select({ id: pull.id }).from(pull).where(eq(pull.repositoryId, repositoryId));
  await db
    .update(notification)
    .set({ status: "failed", error: errorMessage })
    .where(and(eq(notification.status, "pending"), inArray(notification.pullId, pullIds)));
}

/** Resets notification `id` to `pending` if it is unsent and has an error. Returns whether a row was updated. */
export async function resetFailedNotification(tx: Tx, pullId: number, id: number): Promise<boolean> {
  const hasFailed = and(ne(notification.status, "sent"), isNotNull(notification.error));
  const rows = await tx
    .update(notification)
    .set({ status: "pending" })
    .where(and(eq(notification.id, id), eq(notification.pullId, pullId), hasFailed))
    .returning({ id: notification.id });
  return rows.length > 0;
}
