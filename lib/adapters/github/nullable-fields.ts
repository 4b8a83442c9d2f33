export type GraphqlConnection<Node> = { nodes: (Node | null)[] | null } | null | undefined;

/**
 * Returns the non-null nodes of `connection`. Use it only where a missing node cannot lead to an approval or a merge.
 */
export function getNodes<Node>(connection: GraphqlConnection<Node>): Node[] {
  return connection?.nodes?.filter((node) => node !== null) ?? [];
}

/** Throws if `connection` or one of its nodes is null, because that node could be the one that blocks a merge. */
export function requireNodes<Node>(connection: GraphqlConnection<Node>, fieldName: string): Node[] {
  return requireField(connection?.nodes, fieldName).map((node) =>
    requireField(node, `a node of ${fieldName}`),
  );
}

/** Throws if `value` is missing. Use it for a field that is nullable in GitHub's schema and has no safe default. */
export function requireField<Value>(value: Value, fieldName: string): NonNullable<Value> {
  if (value === null || value === undefined) throw new Error(`GitHub returned null for ${fieldName}.`);
  return value;
}
