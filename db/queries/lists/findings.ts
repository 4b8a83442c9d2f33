import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { effect, finding, findingIndex, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import { type FindingSearch, findingKeyset, searchFindingIds } from "./finding-search.ts";
import type { PageRequest } from "./keyset.ts";
import { PULL_REF, type PullRef, REPOSITORY_REF, type RepositoryRef } from "./references.ts";

export type ListedFinding = {
  finding: FindingRow;
  pull: PullRef & Pick<PullRow, "author" | "state">;
  repository: RepositoryRef;
  raisedAt: Date;
  /** GitHub's id of the last review that posted the finding. */
  reviewId: number | null;
  cursor: string;
};

/** Returns up to `page.limit + 1` rows, like `Keyset.selectPage`. */
export async function listFindings(
  db: Db,
  scope: RepositoryScope,
  search: FindingSearch,
  page: PageRequest,
): Promise<ListedFinding[]> {
  const ids = await searchFindingIds(db, scope, search, page);
  if (ids.length === 0) return [];
  const postingReview = db
    .select({ id: effect.githubId })
    .from(effect)
    .where(
      and(
        eq(effect.pullId, finding.pullId),
        eq(effect.status, "sent"),
        sql`${effect.reviewMetadata} -> 'findings' @> to_jsonb(${finding.number})`,
      ),
    )
    .orderBy(desc(effect.sentAt))
    .limit(1);
  return db
    .select({
      finding,
      pull: { ...PULL_REF, author: pull.author, state: pull.state },
      repository: REPOSITORY_REF,
      raisedAt: findingIndex.raisedAt,
      reviewId: sql`${postingReview}`.mapWith(Number),
      cursor: findingKeyset.cursor,
    })
    .from(findingIndex)
    .innerJoin(finding, eq(finding.id, findingIndex.findingId))
    .innerJoin(pull, eq(pull.id, finding.pullId))
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(inArray(findingIndex.findingId, ids))
    .orderBy(...findingKeyset.order);
}
