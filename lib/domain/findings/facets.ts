import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";
import type { GuidelineReference } from "./finding.ts";
import { getFindingOutcome } from "./outcome.ts";
import { listReactions } from "./reactions.ts";

/** The fields from which the search index and the daily metrics are both derived. */
export type FacetSource = Pick<FindingRow, "pullId" | "status" | "severity" | "comment"> & {
  repositoryId: number;
  pullState: PullRow["state"];
  author: string | null;
  category: string;
  raisedBy: string[];
  path: string;
  basis: GuidelineReference | null;
};

/** A finding's values for each filter. A new facet needs a migration only if stored findings have a value for it. */
const VALUE_GETTERS_BY_FACET = {
  repository: ({ repositoryId }) => [repositoryId],
  pull: ({ pullId }) => [pullId],
  severity: ({ severity }) => [severity],
  status: ({ status }) => [status],
  outcome: ({ status, pullState }) => [getFindingOutcome(status, pullState)],
  category: ({ category }) => [category],
  reviewer: ({ raisedBy }) => raisedBy,
  rule: ({ basis }) => (basis ? [getBasisId(basis)] : []),
  author: ({ author }) => [author?.toLowerCase() ?? null],
  path: ({ path }) => listPathPrefixes(path),
  reaction: ({ comment }) => listReactions(comment),
} satisfies Record<string, (source: FacetSource) => (string | number | null)[]>;

export type Facet = keyof typeof VALUE_GETTERS_BY_FACET;

/** A finding matches if it has one of the listed values for every facet that is set. */
export type FacetFilter = Partial<Record<Facet, (string | number)[]>>;

/**
 * The maximum key length in code points. A GIN index entry is limited to about 2,700 bytes, and a path can be longer.
 */
const MAX_KEY_LENGTH = 500;

export function buildFacetKey(facet: string, value: string | number): string {
  return [...`${facet}:${value}`].slice(0, MAX_KEY_LENGTH).join("");
}

export function listFacetKeys(source: FacetSource): string[] {
  const keys = Object.entries(VALUE_GETTERS_BY_FACET).flatMap(([facet, listValues]) =>
    listValues(source).flatMap((value) => (value === null ? [] : buildFacetKey(facet, value))),
  );
  return [...new Set(keys)];
}

/** Returns `a`, `a/b` and `a/b/c.ts` for `a/b/c.ts`. */
function listPathPrefixes(path: string): string[] {
  const segments = path.split("/");
  return segments.map((_, index) => segments.slice(0, index + 1).join("/"));
}
