import type { ReviewWrite, SelfContainedWrite } from "#/lib/domain/pull/write.ts";
import { type GitHubApi, isNotFound, type RestRoute, type RouteParameters } from "./api.ts";
import { moveBranch } from "./move-branch.ts";
import { CHECK_NAME } from "./pull-query.ts";
import type { PullAddress } from "./read-pull.ts";

const REPOSITORY_ROUTE = "/repos/{owner}/{repo}";
const PULL_ROUTE = `${REPOSITORY_ROUTE}/pulls/{pull_number}` as const;
const ISSUE_ROUTE = `${REPOSITORY_ROUTE}/issues/{issue_number}` as const;

/** Adds the pull request's address to `parameters`, and returns the id in the response, if any. */
type SendRequest = <Name extends RestRoute>(
  route: Name,
  parameters: Omit<RouteParameters<Name>, "owner" | "repo" | "pull_number" | "issue_number">,
) => Promise<number | null>;
type ReviewParameters = Pick<
  RouteParameters<`POST ${typeof PULL_ROUTE}/reviews`>,
  "commit_id" | "body" | "comments"
>;

/**
 * Executes `write` and returns the id of the created object. `replacedId` is the summary comment or the unfinished
 * check run to update, if any.
 */
export async function executeWrite(
  api: GitHubApi,
  pull: PullAddress,
  write: SelfContainedWrite,
  replacedId: number | null,
): Promise<number | null> {
  const sendRequest: SendRequest = async (route, parameters) => {
    const address = {
      owner: pull.owner,
      repo: pull.name,
      ...(route.includes("{pull_number}") && { pull_number: pull.number }),
      ...(route.includes("{issue_number}") && { issue_number: pull.number }),
    };
    const { data } = await api.requestRest(route, { ...address, ...parameters } as never);
    const id = (data as { id?: number | bigint } | undefined)?.id;
    return id === undefined ? null : Number(id);
  };

  const runMutation = async (name: string, input: object): Promise<null> => {
    const inputType = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
    await api.requestGraphql(
      `mutation($input: ${inputType}!) { ${name}(input: $input) { clientMutationId } }`,
      {
        input,
      },
    );
    return null;
  };

  switch (write.kind) {
    case "review":
      return write.replies.length > 0
        ? submitReviewWithReplies(api, sendRequest, pull, write)
        : sendRequest(`POST ${PULL_ROUTE}/reviews`, { ...buildReviewParameters(write), event: write.event });
    case "discard-review":
      return sendRequest(`DELETE ${PULL_ROUTE}/reviews/{review_id}`, { review_id: write.reviewId });
    case "dismiss-review":
      return sendRequest(`PUT ${PULL_ROUTE}/reviews/{review_id}/dismissals`, {
        review_id: write.reviewId,
        message: write.message,
      });
    case "resolve-thread":
      return runMutation(write.resolved ? "resolveReviewThread" : "unresolveReviewThread", {
        threadId: write.threadId,
      });
    case "react":
      return runMutation("addReaction", { subjectId: write.subjectId, content: "EYES" });
    case "move-branch":
      return moveBranch(api, pull, write);
    case "merge":
      return sendRequest(`PUT ${PULL_ROUTE}/merge`, { sha: write.head, merge_method: write.method });
    case "enqueue":
      return runMutation("enqueuePullRequest", { pullRequestId: write.nodeId, expectedHeadOid: write.head });
    case "dequeue":
      return runMutation("dequeuePullRequest", { id: write.nodeId });
    case "comment":
      return write.inThreadOf === null
        ? sendRequest(`POST ${ISSUE_ROUTE}/comments`, { body: write.body })
        : sendRequest(`POST ${PULL_ROUTE}/comments/{comment_id}/replies`, {
            comment_id: write.inThreadOf,
            body: write.body,
          });
    case "summary": {
      const createComment = (): Promise<number | null> =>
        sendRequest(`POST ${ISSUE_ROUTE}/comments`, { body: write.body });
      if (replacedId === null) return createComment();
      return sendRequest(`PATCH ${REPOSITORY_ROUTE}/issues/comments/{comment_id}`, {
        comment_id: replacedId,
        body: write.body,
      }).catch((error) => (isNotFound(error) ? createComment() : Promise.reject(error)));
    }
    case "clear-request": {
      const { kind, name } = write.request;
      if (kind === "label") return sendRequest(`DELETE ${ISSUE_ROUTE}/labels/{name}`, { name });
      const reviewerParameters =
        kind === "user" ? { reviewers: [name] } : { reviewers: [], team_reviewers: [name] };
      return sendRequest(`DELETE ${PULL_ROUTE}/requested_reviewers`, reviewerParameters);
    }
    case "check": {
      const { head, conclusion, title, summary, detailsUrl } = write;
      const checkRun = {
        ...(conclusion ? { status: "completed" as const, conclusion } : { status: "in_progress" as const }),
        details_url: detailsUrl,
        output: { title, summary },
      };
      return replacedId === null
        ? sendRequest(`POST ${REPOSITORY_ROUTE}/check-runs`, {
            ...checkRun,
            name: CHECK_NAME,
            head_sha: head,
          })
        : sendRequest(`PATCH ${REPOSITORY_ROUTE}/check-runs/{check_run_id}`, {
            ...checkRun,
            check_run_id: replacedId,
          });
    }
  }
}

function buildReviewParameters({ head, body, comments }: ReviewWrite): ReviewParameters {
  return {
    commit_id: head,
    body,
    comments: comments.map(({ anchor: { path, side, line, startLine }, body }) => ({
      path,
      side,
      line,
      body,
      ...(startLine !== null && { start_line: startLine, start_side: side }),
    })),
  };
}

/** Adds `write.replies` to a pending review, so that they are published with it in one notification. */
async function submitReviewWithReplies(
  api: GitHubApi,
  sendRequest: SendRequest,
  pull: PullAddress,
  write: ReviewWrite,
): Promise<number | null> {
  const address = { owner: pull.owner, repo: pull.name, pull_number: pull.number };
  const { data: pendingReview } = await api.requestRest(`POST ${PULL_ROUTE}/reviews`, {
    ...address,
    ...buildReviewParameters(write),
  });
  const inputs = write.replies.map(({ threadId, body }) => ({
    pullRequestReviewId: pendingReview.node_id,
    pullRequestReviewThreadId: threadId,
    body,
  }));
  const declarations = inputs.map((_, index) => `$r${index}: AddPullRequestReviewThreadReplyInput!`);
  const fields = inputs.map(
    (_, index) => `r${index}: addPullRequestReviewThreadReply(input: $r${index}) { clientMutationId }`,
  );
  await api.requestGraphql(
    `mutation(${declarations.join(", ")}) { ${fields.join(" ")} }`,
    Object.fromEntries(inputs.map((input, index) => [`r${index}`, input])),
  );
  return sendRequest(`POST ${PULL_ROUTE}/reviews/{review_id}/events`, {
    review_id: Number(pendingReview.id),
    event: write.event,
    body: write.body,
  });
}
