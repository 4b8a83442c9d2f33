import type { GraphqlConnection } from "./nullable-fields.ts";
import type { PullQuery } from "./query-types.generated.ts";

type ConnectionNode<Field extends GraphqlConnection<unknown>> = NonNullable<
  NonNullable<NonNullable<Field>["nodes"]>[number]
>;

export type RawRepository = NonNullable<PullQuery["repository"]>;
export type RawPull = NonNullable<RawRepository["pullRequest"]>;
export type RawActor = RawPull["author"];
export type RawReviewer = ConnectionNode<RawPull["reviewRequests"]>["requestedReviewer"];
export type RawThread = ConnectionNode<RawPull["reviewThreads"]>;
/** An issue comment, or a thread comment, which also has `pullRequestReview`. */
export type RawComment = ConnectionNode<RawPull["comments"]> & Partial<ConnectionNode<RawThread["comments"]>>;
export type RawCommit = ConnectionNode<RawPull["lastCommit"]>["commit"];
export type RawSuite = ConnectionNode<RawCommit["allSuites"]>;
type RawContext = ConnectionNode<NonNullable<RawCommit["statusCheckRollup"]>["contexts"]>;
/** A check run or, with `context`, a commit status. */
export type RawCheck = Partial<
  Extract<RawContext, { name: string }> & Extract<RawContext, { context: string }>
>;
export type GraphqlPage<Node> = GraphqlConnection<Node> & Pick<RawPull["comments"], "pageInfo">;
