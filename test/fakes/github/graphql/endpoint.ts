import {
  type DocumentNode,
  executeSync,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  getVariableValues,
  parse,
  validate,
} from "graphql";
import {
  type GitHubServices,
  type HttpRequest,
  type HttpResponse,
  parseJsonBody,
} from "#/test/fakes/github/http/messages.ts";
import { ContractViolation, createUnimplementedError, HttpError } from "#/test/fakes/github/model/errors.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { createMutationRoot } from "./mutations.ts";
import { measureQueryCost } from "./node-limit.ts";
import { createQueryRoot } from "./queries.ts";
import { resolveField } from "./resolver.ts";
import { loadGitHubSchema } from "./schema.ts";

const ERROR_TYPES_BY_STATUS: Record<number, string> = {
  403: "FORBIDDEN",
  404: "NOT_FOUND",
  422: "UNPROCESSABLE",
};

/** Validated documents, cached by query text. The schema is constant, so entries never expire. */
const validDocumentsByQuery = new Map<string, DocumentNode>();

interface GraphqlRequest {
  query?: string;
  variables?: Record<string, unknown> | null;
  operationName?: string;
}

export async function serveGraphql(
  { githubState, tokens, rateLimiter }: GitHubServices,
  request: HttpRequest,
): Promise<HttpResponse> {
  if (request.method !== "POST") throw createUnimplementedError(`${request.method} for GraphQL`);
  const schema = await loadGitHubSchema();
  const caller = tokens.authenticateRequest(request.headers.authorization);
  if (caller.kind === "app") throw new HttpError(401, "Bad credentials");
  const input = parseJsonBody(request) as GraphqlRequest;

  let preparedOperation: ReturnType<typeof prepareOperation>;
  try {
    preparedOperation = prepareOperation(schema, input, rateLimiter.limits.graphqlNodesPerQuery);
  } catch (error) {
    if (!(error instanceof GraphQLError || error instanceof ContractViolation)) throw error;
    githubState.violations.push(`GraphQL: ${error.message}`);
    return { status: 200, body: { errors: [{ message: error.message }] } };
  }

  const { document, operation, cost } = preparedOperation;
  const isWrite = operation.operation === "mutation";
  rateLimiter.admitRequest(caller, "graphql", { isWrite, creationCount: Number(isWrite) });
  const { data, errors } = executeSync({
    schema,
    document,
    operationName: input.operationName,
    variableValues: input.variables,
    rootValue: (isWrite ? createMutationRoot : createQueryRoot)({ githubState, caller }),
    fieldResolver: resolveField,
  });
  const body = { data, errors: errors?.map((error) => reportError(githubState, error)) };
  return { status: 200, headers: rateLimiter.chargeRequest(caller, "graphql", cost), body };
}

function parseAndValidateQuery(schema: GraphQLSchema, query: string): DocumentNode {
  const document = parse(query);
  const [validationError] = validate(schema, document);
  if (validationError) throw validationError;
  return document;
}

function prepareOperation(
  schema: GraphQLSchema,
  { query = "", variables, operationName }: GraphqlRequest,
  timeoutNodeCount: number,
) {
  const document = validDocumentsByQuery.getOrInsertComputed(query, () =>
    parseAndValidateQuery(schema, query),
  );
  const operation = getOperationAST(document, operationName);
  if (!operation)
    throw new GraphQLError(`operationName "${operationName ?? ""}" does not identify an operation`);
  const coercedVariables = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {});
  if (coercedVariables.errors) throw coercedVariables.errors[0];
  return {
    document,
    operation,
    cost: measureQueryCost(schema, document, operation, coercedVariables.variableValues, timeoutNodeCount),
  };
}

function reportError(
  githubState: GitHubState,
  { originalError: cause, message, path, locations }: GraphQLError,
) {
  if (cause instanceof HttpError && !(cause instanceof ContractViolation)) {
    return { type: ERROR_TYPES_BY_STATUS[cause.status], path, locations, message: cause.reason };
  }
  githubState.violations.push(`GraphQL: ${message}`);
  return { path, locations, message };
}
