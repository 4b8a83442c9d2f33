import { and, eq } from "drizzle-orm";
import type { Tx } from "#/db/database.ts";
import { feedback } from "#/db/schema/index.ts";

/** Sets `reply` for every comment that the commit at `commitIndex` of iteration `iterationId` fixes. */
export async function updateCommitReplies(
  tx: Tx,
  iterationId: number,
  commitIndex: number,
  reply: string,
): Promise<void> {
  await tx
    .update(feedback)
    .set({ reply })
    .where(and(eq(feedback.iterationId, iterationId), eq(feedback.commitIndex, commitIndex)));
}

export async function insertFeedback(tx: Tx, rows: (typeof feedback.$inferInsert)[]): Promise<void> {
  await tx.insert(feedback).values(rows);
}
