import { createSerializer, type inferParserType, parseAsInteger, parseAsString } from "nuqs/server";
import { omitEmptyFilters } from "#/components/lists/paged-options.ts";

/** URL parameters, named as in the API. The API validates the values, so an invalid value causes an error. */
export const FINDINGS_PARAMS = {
  repositoryId: parseAsInteger,
  pullId: parseAsInteger,
  severity: parseAsString,
  outcome: parseAsString,
  status: parseAsString,
  category: parseAsString,
  reviewer: parseAsString,
  rule: parseAsString,
  reaction: parseAsString,
  author: parseAsString,
  path: parseAsString,
  from: parseAsString,
  to: parseAsString,
};

export type FindingFilters = Partial<inferParserType<typeof FINDINGS_PARAMS>>;

const serializeFilters = createSerializer(FINDINGS_PARAMS);

export function buildFindingsHref(filters: FindingFilters): string {
  return serializeFilters("/findings", filters);
}

export function buildExportHref(filters: FindingFilters): string {
  return serializeFilters("/api/v1/findings/export", omitEmptyFilters(filters));
}

/** The number of findings per page. Kept low, because rendering the multi-line rows dominates the response time. */
export const FINDINGS_PAGE_SIZE = 25;
