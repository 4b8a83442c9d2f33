import {
  type DocumentNode,
  type FieldNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  isInterfaceType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  type VariableValues,
} from "graphql";
import { ContractViolation, HttpError } from "#/test/fakes/github/model/errors.ts";

const MAX_PAGE_SIZE = 100;
const MAX_NODES = 500_000;

/**
 * Validates the node count of `operation` before it runs, as GitHub does, and returns its cost in rate-limit points.
 */
export function measureQueryCost(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: VariableValues,
  timeoutNodeCount = Number.POSITIVE_INFINITY,
): number {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  let nodeCount = 0;
  let fetchCount = 0;

  type SelectedField = { node: FieldNode; parent: GraphQLNamedType | null | undefined };

  function listSelectedFields(
    selectionSet: SelectionSetNode | undefined,
    parent: SelectedField["parent"],
  ): SelectedField[] {
    return (selectionSet?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FIELD) return [{ node, parent }];
      const fragment =
        node.kind === Kind.INLINE_FRAGMENT
          ? node
          : fragments.find((definition) => definition.name.value === node.name.value);
      const conditionTypeName = fragment?.typeCondition?.name.value;
      return listSelectedFields(
        fragment?.selectionSet,
        conditionTypeName ? schema.getType(conditionTypeName) : parent,
      );
    });
  }

  function countNodes({ node, parent }: SelectedField, parentCount: number): void {
    const field =
      isObjectType(parent) || isInterfaceType(parent) ? parent.getFields()[node.name.value] : undefined;
    if (!field) return;
    const type = getNamedType(field.type);
    const children = listSelectedFields(node.selectionSet, type);
    let pageSize = 1;
    if (type.name.endsWith("Connection")) {
      const hasItemSelection = children.some((child) =>
        ["nodes", "edges", "pageInfo"].includes(child.node.name.value),
      );
      pageSize = getPageSize(field.name, getArgumentValues(field, node, variables), hasItemSelection);
      nodeCount += parentCount * pageSize;
      fetchCount += parentCount;
    }
    for (const child of children) countNodes(child, parentCount * pageSize);
  }

  for (const field of listSelectedFields(operation.selectionSet, schema.getRootType(operation.operation)))
    countNodes(field, 1);
  if (nodeCount > MAX_NODES) {
    throw new ContractViolation(
      200,
      `This query requests up to ${nodeCount} possible nodes which exceeds the maximum limit of 500,000.`,
    );
  }
  if (nodeCount > timeoutNodeCount) throw new HttpError(502, "We couldn't respond to your request in time.");
  return Math.max(1, Math.round(fetchCount / 100));
}

function getPageSize(
  connectionName: string,
  { first, last }: { first?: unknown; last?: unknown },
  hasItemSelection: boolean,
): number {
  const [pageSize, ...extraSizes] = [first, last].filter((value) => typeof value === "number");
  if (extraSizes.length > 0) {
    throw new ContractViolation(
      200,
      `Passing both \`first\` and \`last\` to paginate the \`${connectionName}\` connection is not supported.`,
    );
  }
  if (pageSize === undefined && hasItemSelection) {
    throw new ContractViolation(
      200,
      `You must provide a \`first\` or \`last\` value to properly paginate the \`${connectionName}\` connection.`,
    );
  }
  if (pageSize !== undefined && (pageSize < 0 || pageSize > MAX_PAGE_SIZE)) {
    throw new ContractViolation(
      200,
      `Requesting ${pageSize} records on the \`${connectionName}\` connection exceeds the limit of 100 records.`,
    );
  }
  return pageSize ?? 0;
}
