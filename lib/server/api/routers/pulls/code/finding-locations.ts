import type { Db } from "#/db/database.ts";
import { listFindingsWithRaisedHead } from "#/db/queries/details/pull.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";

export type FindingLocation = { number: number; location: CodeLocation };

/** Returns the findings with a known location at `headSha`: those raised at that commit or last relocated to it. */
export async function loadFindingLocations(
  db: Db,
  pullId: number,
  headSha: string,
): Promise<FindingLocation[]> {
  const rows = await listFindingsWithRaisedHead(db, pullId);
  return rows.flatMap(({ finding: { number, locatedAt, location, original }, raisedHead: raisedHeadSha }) => {
    if (locatedAt === headSha) return { number, location };
    return raisedHeadSha === headSha ? { number, location: original.location } : [];
  });
}
