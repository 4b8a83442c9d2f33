import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import { addComment, editComment } from "#/test/fakes/github/model/comments.ts";
import { createNotFoundError } from "#/test/fakes/github/model/errors.ts";
import { removeLabel } from "#/test/fakes/github/model/triage.ts";
import { toIssueCommentView, toLabelView } from "#/test/fakes/github/views/pulls.ts";
import { definePullRoute, defineRepositoryRoute, respondCreated, respondOk } from "./route.ts";

const WRITE_PERMISSION = "pull_requests:write";

export const issueRoutes = [
  definePullRoute<{ body: string }>(
    "POST /repos/{owner}/{repo}/issues/{issue_number}/comments",
    { permission: WRITE_PERMISSION },
    ({ githubState, caller, pull, body }) =>
      respondCreated(
        toIssueCommentView(githubState, addComment(githubState, pull, caller.account, body.body)),
      ),
  ),

  defineRepositoryRoute<{ body: string }>(
    "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}",
    { permission: WRITE_PERMISSION },
    ({ githubState, caller, repository, params, body }) => {
      const comment = githubState.findEntity("IssueComment", Number(params.comment_id));
      if (comment?.pull.repository !== repository) throw createNotFoundError();
      if (comment.author !== caller.account)
        authorizeCaller(caller, repository, { permission: WRITE_PERMISSION, role: "write" });
      editComment(githubState, comment, body.body, caller.account);
      return respondOk(toIssueCommentView(githubState, comment));
    },
  ),

  definePullRoute(
    "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}",
    { permission: WRITE_PERMISSION, role: "triage" },
    ({ githubState, caller, pull, params: { name = "" } }) => {
      removeLabel(githubState, pull, name, caller.account);
      return respondOk(pull.labels.map(toLabelView));
    },
  ),
];
