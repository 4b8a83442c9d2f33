import { and, eq, inArray, notInArray } from "drizzle-orm";
import type { Tx } from "#/db/database.ts";
import { finding, findingEvent } from "#/db/schema/index.ts";
import type { FindingRow } from "#/lib/domain/records/finding.ts";
import { discardIterations } from "./iterations.ts";

export async function insertFindings(tx: Tx, rows: (typeof finding.$inferInsert)[]): Promise<void> {
  if (rows.length > 0) await tx.insert(finding).values(rows);
}

export async function insertFindingIfAbsent(tx: Tx, values: typeof finding.$inferInsert): Promise<void> {
  await tx.insert(finding).values(values).onConflictDoNothing();
}

export async function updateFindings(tx: Tx, ids: number[], columns: Partial<FindingRow>): Promise<void> {
  if (ids.length > 0) await tx.update(finding).set(columns).where(inArray(finding.id, ids));
}

/** Inserts `rows` and returns their ids. */
export async function insertFindingEvents(
  tx: Tx,
  rows: (typeof findingEvent.$inferInsert)[],
): Promise<number[]> {
  if (rows.length === 0) return [];
  const insertedRows = await tx.insert(findingEvent).values(rows).returning({ id: findingEvent.id });
  return insertedRows.map(({ id }) => id);
}

/**
 * Stops the iterations `iterationIds`, so that they run again, and deletes their findings except `retainedNumbers`.
 * Returns the deleted ids.
 */
export async function discardIterationFindings(
  tx: Tx,
  iterationIds: number[],
  retainedNumbers: number[],
): Promise<number[]> {
  if (iterationIds.length === 0) return [];
  const isDiscarded = and(
    inArray(finding.raisedIn, iterationIds),
    notInArray(finding.number, retainedNumbers),
  );
  const findingIds = tx.select({ id: finding.id }).from(finding).where(isDiscarded);
  await tx.delete(findingEvent).where(inArray(findingEvent.findingId, findingIds));
  await discardIterations(tx, iterationIds, "Its finding numbers were already in use on GitHub");
  return (await tx.delete(finding).where(isDiscarded).returning({ id: finding.id })).map(({ id }) => id);
}

/**
 * Findings numbered below `firstNumber` come from a pending batch of an earlier attempt. This function deletes their
 * unruled rows, and returns the findings to insert: all except those whose row a user has restored in the meantime.
 */
export async function deleteUnruledFindings<Finding extends { number: number }>(
  tx: Tx,
  pullId: number,
  findings: Finding[],
  firstNumber: number,
): Promise<Finding[]> {
  const resumedNumbers = findings.map(({ number }) => number).filter((number) => number < firstNumber);
  if (resumedNumbers.length === 0) return findings;
  const isResumed = and(eq(finding.pullId, pullId), inArray(finding.number, resumedNumbers));
  await tx.delete(finding).where(and(isResumed, eq(finding.status, "unruled")));
  const restoredRows = await tx.select({ number: finding.number }).from(finding).where(isResumed);
  return findings.filter(({ number }) => restoredRows.every((row) => row.number !== number));
}
