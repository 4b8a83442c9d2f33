import type { Db } from "#/db/database.ts";
import { findIterationByNumber } from "#/db/queries/details/pull.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { ReviewScope } from "#/lib/domain/report/report.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";

export async function loadIteration(db: Db, pullId: number, iterationNumber: number): Promise<IterationRow> {
  const row = await findIterationByNumber(db, pullId, iterationNumber);
  if (!row) throw createNotFoundError("iteration");
  return row;
}

/** Reads the scope from `outcome`, or from `brief` while the iteration runs. Null before the brief is built. */
export function getIterationScope({ outcome, brief }: IterationRow): ReviewScope | null {
  return outcome?.scope ?? (brief ? (JSON.parse(brief) as Brief).scope : null);
}
