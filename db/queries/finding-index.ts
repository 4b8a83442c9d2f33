import { and, eq, inArray, sql } from "drizzle-orm";
import type { Tx } from "#/db/database.ts";
import { finding, findingIndex, iteration, pull } from "#/db/schema/index.ts";
import { listFacetKeys } from "#/lib/domain/findings/facets.ts";
import type { GuidelineReference } from "#/lib/domain/findings/finding.ts";
import { isNotTrial } from "./trials.ts";

/** The columns of a `FacetSource`, for a query that joins `finding` and `pull`. */
export const FACET_SOURCE = {
  pullId: finding.pullId,
  status: finding.status,
  severity: finding.severity,
  comment: finding.comment,
  repositoryId: pull.repositoryId,
  pullState: pull.state,
  author: pull.author,
  category: sql<string>`${finding.original} ->> 'category'`,
  raisedBy: sql<string[]>`jsonb_path_query_array(${finding.original}, '$.sources[*].raisedBy')`,
  basis: sql<GuidelineReference | null>`${finding.original} -> 'basis'`,
  path: sql<string>`${finding.location} ->> 'path'`,
};

/** Updates `finding_index` for the findings of `pullIds`, whose rows the caller must have locked. */
export async function indexFindings(tx: Tx, pullIds: number[]): Promise<void> {
  const facetSources = await tx
    .select({ id: finding.id, ...FACET_SOURCE })
    .from(finding)
    .innerJoin(pull, eq(pull.id, finding.pullId))
    .where(and(inArray(finding.pullId, pullIds), isNotTrial));
  if (facetSources.length === 0) return;
  const indexRows = facetSources.map((facetSource) => ({
    id: facetSource.id,
    repository_id: facetSource.repositoryId,
    keys: listFacetKeys(facetSource),
  }));
  // `raised_at` is a subquery, so that it is read by primary key regardless of the planner's row estimate.
  await tx.execute(sql`
    insert into ${findingIndex} (finding_id, repository_id, raised_at, keys)
    select entry.id, entry.repository_id, (
        select ${iteration.createdAt} from ${finding} join ${iteration} on ${iteration.id} = ${finding.raisedIn}
        where ${finding.id} = entry.id
      ), entry.keys
    from jsonb_to_recordset(${JSON.stringify(indexRows)}::text::jsonb) as entry(id bigint, repository_id bigint, keys text[])
    on conflict (finding_id) do update set raised_at = excluded.raised_at, keys = excluded.keys
    where (${findingIndex.raisedAt}, ${findingIndex.keys}) <> (excluded.raised_at, excluded.keys)`);
}
