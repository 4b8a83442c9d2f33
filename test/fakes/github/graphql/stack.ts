import type { Pull } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { findStack } from "#/test/fakes/github/model/stacks.ts";
import { buildConnection, type GraphNode, type PagingArguments } from "./resolver.ts";

export function buildStackFields(pull: Pull, toPullNode: (pull: Pull) => GraphNode): GraphNode {
  const stack = findStack(pull);
  if (!stack) return { stack: null, stackEntry: null };

  const toEntryNode = (member: Pull): GraphNode => ({
    id: encodeNodeId({ kind: "PullRequestStackEntry", id: member.id }),
    position: stack.pulls.indexOf(member) + 1,
    pullRequest: () => toPullNode(member),
    stack: stackNode,
  });
  const stackNode: GraphNode = {
    id: encodeNodeId(stack),
    number: stack.number,
    size: stack.pulls.length,
    baseRefName: stack.baseBranch,
    entries: (paging: PagingArguments) => buildConnection(stack.pulls, paging, toEntryNode),
  };
  return { stack: stackNode, stackEntry: toEntryNode(pull) };
}
