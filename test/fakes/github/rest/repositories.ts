import { findRole } from "#/test/fakes/github/auth/access.ts";
import { HttpError } from "#/test/fakes/github/model/errors.ts";
import { toUserView } from "#/test/fakes/github/views/accounts.ts";
import { defineRepositoryRoute, respondOk } from "./route.ts";

const PERMISSION_BY_ROLE = {
  read: "read",
  triage: "read",
  write: "write",
  maintain: "write",
  admin: "admin",
};

export const repositoryRoutes = [
  defineRepositoryRoute(
    "GET /repos/{owner}/{repo}/collaborators/{username}/permission",
    { permission: "metadata:read", role: "write" },
    ({ githubState, repository, params: { username = "" } }) => {
      const account = githubState.accountsByLogin.get(username.toLowerCase());
      if (!account || account.isDeleted || account.kind === "Organization") {
        throw new HttpError(404, `${username} is not a user`);
      }
      const role = account.kind === "Bot" ? undefined : findRole(account, repository);
      const role_name = role ?? "";
      const user = { ...toUserView(githubState, account), role_name };
      return respondOk({ permission: role ? PERMISSION_BY_ROLE[role] : "none", role_name, user });
    },
  ),
];
