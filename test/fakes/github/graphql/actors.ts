import type { Account, Team } from "#/test/fakes/github/model/entities.ts";
import { HttpError } from "#/test/fakes/github/model/errors.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import type { GraphNode, Viewer } from "./resolver.ts";

/** Converts `account` to an Actor. A bot's login has no `[bot]` suffix, so it can equal a user's login. */
export function toActorNode(account: Account): GraphNode | null {
  const user = toUserNode(account);
  return user && { ...user, __typename: account.kind, login: account.login.replace(/\[bot\]$/, "") };
}

/** Converts `account` to a User. Where the schema allows only a User, a bot keeps its `[bot]` suffix. */
export function toUserNode(account: Account | null | undefined): GraphNode | null {
  if (!account || account.isDeleted) return null;
  return { __typename: "User", id: encodeNodeId(account), databaseId: account.id, login: account.login };
}

/** Converts `reviewer` to a node. Throws a 403 for a team if the App lacks the `members` permission. */
export function toReviewerNode({ caller }: Viewer, reviewer: Account | Team): GraphNode | null {
  if (reviewer.kind !== "Team") return toActorNode(reviewer);
  if (caller.kind === "installation" && !caller.installation.permissions.members) {
    throw new HttpError(403, "Resource not accessible by integration");
  }
  const { id, slug } = reviewer;
  return { __typename: "Team", id: encodeNodeId(reviewer), databaseId: id, slug, name: slug };
}
