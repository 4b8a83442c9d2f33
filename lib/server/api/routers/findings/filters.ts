import * as z from "zod";
import type { Db } from "#/db/database.ts";
import type { FindingSearch } from "#/db/queries/lists/finding-search.ts";
import { findPullId } from "#/db/queries/lists/pulls.ts";
import { listRepositoryRefs } from "#/db/queries/lists/repositories.ts";
import { getRepositoryScope, type RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { AccessRights } from "#/lib/domain/access/rights.ts";
import { FINDING_OUTCOMES, STORED_STATUSES } from "#/lib/domain/findings/outcome.ts";
import { REACTIONS } from "#/lib/domain/findings/reactions.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { repositoryFilterFields } from "#/lib/server/api/routers/pulls/references.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";

const commaSeparatedListSchema = z
  .string()
  .min(1)
  .max(500)
  .transform((text) => text.split(","));

function createChoiceListSchema(choices: readonly string[]): z.ZodOptional<typeof commaSeparatedListSchema> {
  const expectedFormat = `one or more of ${choices.join(", ")}, separated by commas`;
  return commaSeparatedListSchema
    .refine((values) => values.every((value) => choices.includes(value)), `must be ${expectedFormat}`)
    .optional()
    .describe(`Any of these, separated by commas: ${choices.join(", ")}`);
}

/** Each field is named after its facet, and parses to that facet's values. */
const facetFields = {
  severity: createChoiceListSchema(SEVERITIES),
  status: createChoiceListSchema(STORED_STATUSES),
  outcome: createChoiceListSchema(FINDING_OUTCOMES),
  category: createChoiceListSchema(FINDING_CATEGORIES),
  reaction: createChoiceListSchema(REACTIONS),
  reviewer: commaSeparatedListSchema
    .optional()
    .describe("Any of these values of `reviewers`, separated by commas"),
  rule: z
    .string()
    .min(1)
    .max(4096)
    .transform((ruleId) => [ruleId])
    .optional()
    .describe("The finding's basis: a rule ID, a rule file path, or a lesson ID such as `L-1`"),
  author: z
    .string()
    .min(1)
    .max(100)
    .transform((login) => [login.toLowerCase()])
    .optional()
    .describe("The login of the pull request's author"),
  path: z
    .string()
    .min(1)
    .max(4096)
    .transform((path) => [path.replace(/^\.?\/|\/$/g, "")])
    .optional()
    .describe("A file or directory path, relative to the repository root"),
};

/** Postgres has no year 0. */
const daySchema = z.iso
  .date()
  .refine((text) => !text.startsWith("0000"), "must be in year 1 or later")
  .optional();

export const findingFiltersSchema = z.object({
  ...repositoryFilterFields,
  repository: z.string().min(1).max(200).optional().describe("The repository to filter by, as `owner/name`"),
  pullId: idSchema.optional().describe("The ID of the pull request to filter by"),
  pullNumber: ordinalSchema.optional().describe("The number of a pull request in the selected repository"),
  branch: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe(
      "The head branch of a pull request in the selected repository. An open pull request is preferred, then the newest",
    ),
  ...facetFields,
  from: daySchema.describe("The first day, in UTC"),
  to: daySchema.describe("The last day, in UTC"),
});

type FindingFilters = z.output<typeof findingFiltersSchema>;

/**
 * Throws if `filters` name a repository or a pull request that `viewer` cannot access. An unknown id matches nothing.
 */
export async function resolveFilters(
  db: Db,
  viewer: AccessRights,
  filters: FindingFilters,
): Promise<{ scope: RepositoryScope; search: FindingSearch }> {
  const { repositoryId, repository, pullId, pullNumber, branch, from, to, ...facets } = filters;
  rejectCombination({ repositoryId, repository });
  rejectCombination({ pullId, pullNumber, branch });
  const selectedRepositoryId = repository ? await resolveRepositoryId(db, viewer, repository) : repositoryId;
  const scope = getRepositoryScope(viewer, selectedRepositoryId);

  const pullSelector = pullNumber ? { number: pullNumber } : branch ? { headRef: branch } : null;
  if (pullSelector && !selectedRepositoryId) {
    const field = pullNumber ? "pullNumber" : "branch";
    throw createValidationError({ field, message: "requires `repository` or `repositoryId`" });
  }
  const selectedPullId = pullSelector ? await findPullId(db, scope, pullSelector) : pullId;
  if (pullSelector && !selectedPullId) throw createNotFoundError("pull request");
  return {
    scope,
    search: { facets: { ...facets, pull: selectedPullId ? [selectedPullId] : undefined }, from, to },
  };
}

function rejectCombination(fields: Partial<FindingFilters>): void {
  const [firstEntry, secondEntry] = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (firstEntry && secondEntry)
    throw createValidationError({
      field: secondEntry[0],
      message: `cannot be combined with \`${firstEntry[0]}\``,
    });
}

export async function resolveRepositoryId(db: Db, viewer: AccessRights, fullName: string): Promise<number> {
  const repositories = await listRepositoryRefs(db, getRepositoryScope(viewer));
  const matchingRepository = repositories.find(
    ({ owner, name }) => `${owner}/${name}`.toLowerCase() === fullName.toLowerCase(),
  );
  if (!matchingRepository) throw createNotFoundError("repository");
  return matchingRepository.id;
}
