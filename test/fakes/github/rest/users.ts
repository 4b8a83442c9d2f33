import { hasRole } from "#/test/fakes/github/auth/access.ts";
import type { Account, Installation, Repository } from "#/test/fakes/github/model/entities.ts";
import { HttpError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { formatNoreplyEmail } from "#/test/fakes/github/model/github-state.ts";
import { toInstallationView, toRepositoryView, toUserView } from "#/test/fakes/github/views/accounts.ts";
import { defineRoute, paginateItems, type RouteContext, respondOk } from "./route.ts";

const NOT_ACCESSIBLE_MESSAGE = "Resource not accessible by integration";

export const userRoutes = [
  defineRoute("GET /user", ({ githubState, caller }) => {
    if (caller.kind !== "user") throw new HttpError(403, NOT_ACCESSIBLE_MESSAGE);
    return respondOk({ ...toUserView(githubState, caller.account), name: null, email: null });
  }),

  // The App has no permission for e-mail addresses.
  defineRoute("GET /user/emails", ({ caller, url }) => {
    if (caller.kind !== "user" || caller.oauthGrant) throw new HttpError(403, NOT_ACCESSIBLE_MESSAGE);
    const email = {
      email: formatNoreplyEmail(caller.account),
      primary: true,
      verified: true,
      visibility: "private",
    };
    return paginateItems(url, [email], (page) => page);
  }),

  defineRoute("GET /user/installations", (context) => {
    const [{ githubState, url }, user] = [context, requireOAuthUser(context)];
    const installations = [...githubState.installations].filter(
      (candidate) => listAccessibleRepositories(candidate, user).length > 0,
    );
    return paginateItems(url, installations, (page) => ({
      total_count: installations.length,
      installations: page.map((candidate) => toInstallationView(githubState, candidate)),
    }));
  }),

  defineRoute("GET /user/installations/{installation_id}/repositories", (context) => {
    const [{ githubState, url, params }, user] = [context, requireOAuthUser(context)];
    const installation = [...githubState.installations].find(
      (candidate) =>
        candidate.id === Number(params.installation_id) &&
        listAccessibleRepositories(candidate, user).length > 0,
    );
    const repositories = listAccessibleRepositories(requireFound(installation), user);
    return paginateItems(url, repositories, (page) => ({
      total_count: repositories.length,
      repository_selection: "selected",
      repositories: page.map((repository) => ({
        ...toRepositoryView(githubState, repository),
        permissions: {
          admin: hasRole(user, repository, "admin"),
          maintain: hasRole(user, repository, "maintain"),
          push: hasRole(user, repository, "write"),
          triage: hasRole(user, repository, "triage"),
          pull: true,
        },
      })),
    }));
  }),
];

function requireOAuthUser({ caller }: RouteContext): Account {
  if (caller.kind === "user" && caller.oauthGrant) return caller.account;
  throw new HttpError(403, "You must authenticate with an access token authorized to a GitHub App");
}

/** Returns the repositories of `installation` in which `user` is a collaborator, regardless of visibility. */
function listAccessibleRepositories(installation: Installation, user: Account): Repository[] {
  return [...installation.repositories].filter(({ rolesByCollaborator }) => rolesByCollaborator.has(user));
}
