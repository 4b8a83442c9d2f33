import type { GraphQLFieldResolver } from "graphql";
import type { ApiCaller } from "#/test/fakes/github/auth/tokens.ts";
import { ContractViolation, createUnimplementedError } from "#/test/fakes/github/model/errors.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";

export interface Viewer {
  githubState: GitHubState;
  caller: ApiCaller;
}

/** A GraphQL object, in which each field is a value or a function of the field's arguments. */
export type GraphNode = Record<string, unknown>;

export interface PagingArguments {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

const COMMON_ARGUMENTS = ["first", "last", "after", "before", "input"];
const SUPPORTED_ARGUMENTS_BY_FIELD: Record<string, string[]> = {
  "Query.repository": ["owner", "name"],
  "Query.node": ["id"],
  "Query.nodes": ["ids"],
  "Repository.object": ["expression", "oid"],
  "Repository.issueOrPullRequest": ["number"],
  "Repository.pullRequest": ["number"],
  "PullRequest.reviews": ["states"],
  "PullRequest.timelineItems": ["itemTypes"],
  "Ref.associatedPullRequests": ["states"],
  "Commit.checkSuites": ["filterBy"],
  "CheckSuite.checkRuns": ["filterBy"],
};

/** Resolves a field of `source`. Throws for an unimplemented field or argument, because null is a valid value. */
export const resolveField: GraphQLFieldResolver<GraphNode, unknown> = (
  source,
  args,
  _context,
  resolveInfo,
) => {
  const { parentType, fieldName, fieldNodes } = resolveInfo;
  const fieldValue = source[fieldName];
  if (fieldValue === undefined) throw createUnimplementedError(`${parentType.name}.${fieldName}`);
  for (const { name } of fieldNodes[0]?.arguments ?? []) {
    if (COMMON_ARGUMENTS.includes(name.value)) continue;
    const qualifiedFieldName = `${parentType.name}.${fieldName}`;
    if (!SUPPORTED_ARGUMENTS_BY_FIELD[qualifiedFieldName]?.includes(name.value))
      throw createUnimplementedError(`${qualifiedFieldName}(${name.value}:)`);
  }
  return typeof fieldValue === "function" ? fieldValue(args) : fieldValue;
};

export function rejectUnknownArguments(typeName: string, unknownArguments: object): void {
  const [name] = Object.keys(unknownArguments);
  if (name) throw createUnimplementedError(`${typeName}.${name}`);
}

export function buildConnection<Item>(
  items: Item[],
  paging: PagingArguments,
  toNode: (item: Item) => GraphNode,
): GraphNode {
  let startIndex = paging.after ? decodeCursor(paging.after) + 1 : 0;
  let endIndex = Math.min(paging.before ? decodeCursor(paging.before) : items.length, items.length);
  if (typeof paging.first === "number") endIndex = Math.min(endIndex, startIndex + paging.first);
  if (typeof paging.last === "number") startIndex = Math.max(startIndex, endIndex - paging.last);
  const page = items.slice(startIndex, endIndex);
  return {
    totalCount: items.length,
    nodes: () => page.map(toNode),
    edges: () =>
      page.map((item, offset) => ({ cursor: encodeCursor(startIndex + offset), node: toNode(item) })),
    pageInfo: {
      hasPreviousPage: startIndex > 0,
      hasNextPage: endIndex < items.length,
      startCursor: page.length > 0 ? encodeCursor(startIndex) : null,
      endCursor: page.length > 0 ? encodeCursor(endIndex - 1) : null,
    },
  };
}

function encodeCursor(index: number): string {
  return Buffer.from(`cursor:${index}`).toString("base64");
}

function decodeCursor(cursor: string): number {
  const [, index] = /^cursor:(\d+)$/.exec(Buffer.from(cursor, "base64").toString()) ?? [];
  if (!index) throw new ContractViolation(422, `\`${cursor}\` does not appear to be a valid cursor.`);
  return Number(index);
}

export function defineMutation<Input>(applyMutation: (input: Input) => GraphNode) {
  return ({ input: { clientMutationId = null, ...input } }: { input: Record<string, unknown> }) => ({
    clientMutationId,
    ...applyMutation(input as Input),
  });
}
