import { and, type SQL, sql } from "drizzle-orm";
import { pull, repository } from "#/db/schema/index.ts";
import { UNSPACED_CHARACTERS } from "#/db/schema/pulls.ts";

/** Matches the repository name in `acme/shop#3`, `acme/shop #3` or `shop#3`. */
const REFERENCE_PATTERN = /(?<!\S)(?:(?<owner>[\w-]+)\/(?<name>[\w.-]+) ?|(?<bareName>[\w.-]+))(?=#\d+\b)/;
const UNSPACED_RUN_PATTERN = new RegExp(`([${UNSPACED_CHARACTERS}]+)`, "u");

/**
 * `textFilter` matches each word of `searchText` as a prefix, and `#12` only as the pull request's number.
 * `repositoryFilter` is set if the number is qualified with a repository.
 */
export function buildSearchFilters(searchText: string): { textFilter: SQL; repositoryFilter?: SQL } {
  const { owner, bareName, name = bareName } = REFERENCE_PATTERN.exec(searchText)?.groups ?? {};
  const words = searchText.replace(REFERENCE_PATTERN, "").match(/#\d+\b|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const tsQuery = words.flatMap(toQueryTerms).join(" & ");
  const textFilter = tsQuery ? sql`${pull.searchVector} @@ to_tsquery('simple', ${tsQuery})` : sql`false`;
  if (!name) return { textFilter };
  const hasRepositoryName = and(
    sql`lower(${repository.name}) = lower(${name})`,
    owner ? sql`lower(${repository.owner}) = lower(${owner})` : undefined,
  );
  return {
    textFilter,
    repositoryFilter: sql`${pull.repositoryId} in (select id from ${repository} where ${hasRepositoryName})`,
  };
}

/** Converts `word` to tsquery terms. A run of Chinese or Japanese characters is matched as a phrase. */
function toQueryTerms(word: string): string[] {
  if (word.startsWith("#")) return [`${word.slice(1)}:A`];
  return word
    .split(UNSPACED_RUN_PATTERN)
    .flatMap((segment, index) =>
      segment === "" ? [] : index % 2 === 0 ? `${segment}:*` : [...segment].join(" <-> "),
    );
}
