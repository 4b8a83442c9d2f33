import { ORPCError, os } from "@orpc/server";
import { findAccount, findRepositoryWithAccount } from "#/db/queries/accounts.ts";
import type { PolicyScope } from "#/db/queries/policy-versions.ts";
import { findPullContext } from "#/db/queries/pull-history.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import { checkAccessLevel, getAccountAccessLevel } from "#/lib/domain/access/rights.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { findSetupKey } from "#/lib/server/auth/setup-link.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { type RequestContext, requireServices } from "./context.ts";
import { createForbiddenError, createNotFoundError, createValidationError } from "./errors.ts";
import { idSchema } from "./schemas.ts";
import { findUnknownFields, findUnstorableValue, toApiError } from "./validate-input.ts";

// Every procedure starts from a builder in this file. A procedure that reads several repositories also passes a
// `RepositoryScope` to its query. Permissions are checked before the input values, so that validation errors disclose
// nothing to an unauthorized caller. The builders have no type annotations, because oRPC infers the context. A route's
// `need` is its `AccessRequirement`, published as `x-needs`, in which `of` is the required credential or resource kind.

export type AccessRequirement =
  | { of: "anyone" | "signed-in" | "session" | "owner" | "setup-link" | "owner-or-setup-link" }
  | { of: "repository" | "pull" | "account"; level: AccessLevel };

export const publicProcedure = os
  .$context<RequestContext>()
  .$meta<{ need: AccessRequirement }>({ need: { of: "anyone" } })
  .use(async ({ context, path, procedure, next }, input) => {
    try {
      const issue = findUnstorableValue(input);
      if (issue) throw createValidationError(issue);
      const unknownFieldIssues = findUnknownFields(input, procedure["~orpc"].inputSchema);
      if (unknownFieldIssues.length > 0) throw createValidationError(...unknownFieldIssues);
      return await next();
    } catch (error) {
      throw toApiError(error, context.log, path.join("."));
    }
  });

/** The handler gets the argument for its queries from `getRepositoryScope(viewer)`. */
export const authenticatedProcedure = publicProcedure
  .meta({ need: { of: "signed-in" } })
  .use(async ({ context, next }) => next({ context: { viewer: await requireViewer(context) } }));

/** Rejects personal tokens. */
export const sessionProcedure = authenticatedProcedure
  .meta({ need: { of: "session" } })
  .use(({ context, next }) => {
    if (context.viewer.via !== "session")
      throw createForbiddenError("This operation rejects personal tokens. Use the dashboard.");
    return next();
  });

export const ownerProcedure = authenticatedProcedure
  .meta({ need: { of: "owner" } })
  .use(({ context, next }) => {
    requireOwner(context.viewer);
    return next();
  });

/** Before sign-in is configured, the setup link that the server printed is the only credential. */
export const setupLinkProcedure = publicProcedure
  .meta({ need: { of: "setup-link" } })
  .use(async ({ context, next }) => {
    const setupKey = await findSetupKey(context.db, context.headers);
    if (!setupKey)
      throw createForbiddenError("This requires an unexpired setup link. `tribunal setup-link` prints one.");
    return next({ context: { setupKey } });
  });

export const ownerOrSetupLinkProcedure = publicProcedure
  .meta({ need: { of: "owner-or-setup-link" } })
  .use(async ({ context, next }) => {
    const setupKey = await findSetupKey(context.db, context.headers);
    if (!setupKey) requireOwner(await requireViewer(context));
    return next({ context: { setupKey } });
  });

export const createRepositoryProcedure = (level: AccessLevel) =>
  authenticatedProcedure
    .meta({ need: { of: "repository", level } })
    .use(async ({ context, next }, input) =>
      next({ context: await authorizeRepository(context, input, level) }),
    );

export const createPullProcedure = (requiredLevel: AccessLevel) =>
  authenticatedProcedure
    .meta({ need: { of: "pull", level: requiredLevel } })
    .use(async ({ context, next }, input) => {
      const services = requireServices(context);
      const resource = await findPullContext(context.db, parseIdField(input, "pullId"));
      const grantedLevel = resource && context.viewer.levelsByRepositoryId.get(resource.repository.id);
      return next({
        context: {
          services,
          ...authorizeAccess(context.viewer, "pull request", resource, grantedLevel, requiredLevel),
        },
      });
    });

export const createAccountProcedure = (level: "read" | "admin") =>
  authenticatedProcedure
    .meta({ need: { of: "account", level } })
    .use(async ({ context, next }, input) =>
      next({ context: await authorizeAccount(context, input, level) }),
    );

/**
 * Builds a route that exists for both accounts and repositories. The context has `repository` only if `kind` is
 * `repository`.
 */
export const createScopeProcedure = (kind: PolicyScope["kind"], level: "read" | "admin") =>
  authenticatedProcedure.meta({ need: { of: kind, level } }).use(async ({ context, next }, input) => {
    const authorizeScope = kind === "account" ? authorizeAccount : authorizeRepository;
    const scopeAccess: AccountAccess & { repository?: RepositoryRow } = await authorizeScope(
      context,
      input,
      level,
    );
    return next({ context: scopeAccess });
  });

type ViewerContext = RequestContext & { viewer: Viewer };
type AccountAccess = { services: Services; account: AccountRow; level: AccessLevel };

async function authorizeRepository(
  context: ViewerContext,
  input: unknown,
  requiredLevel: AccessLevel,
): Promise<AccountAccess & { repository: RepositoryRow }> {
  const [services, repositoryId] = [requireServices(context), parseIdField(input, "repositoryId")];
  const resource = await findRepositoryWithAccount(context.db, repositoryId);
  const grantedLevel = context.viewer.levelsByRepositoryId.get(repositoryId);
  return {
    services,
    ...authorizeAccess(context.viewer, "repository", resource, grantedLevel, requiredLevel),
  };
}

/**
 * A `requiredLevel` of `read` requires access to one of the account's repositories, and `admin` requires admin on all.
 * The owner has both levels.
 */
async function authorizeAccount(
  context: ViewerContext,
  input: unknown,
  requiredLevel: AccessLevel,
): Promise<AccountAccess> {
  const [services, accountId] = [requireServices(context), parseIdField(input, "accountId")];
  const account = await findAccount(context.db, accountId);
  const grantedLevel = getAccountAccessLevel(context.viewer, accountId);
  return {
    services,
    ...authorizeAccess(context.viewer, "account", account && { account }, grantedLevel, requiredLevel),
  };
}

async function requireViewer({ findViewer }: RequestContext): Promise<Viewer> {
  const viewer = await findViewer();
  if (viewer) return viewer;
  throw new ORPCError("UNAUTHORIZED", {
    message: "Sign in, or send a valid personal token as `Authorization: Bearer`.",
  });
}

function requireOwner({ isOwner, login }: Viewer): void {
  if (!isOwner)
    throw createForbiddenError(`Only the owner of this instance can do this, and ${login} is not the owner.`);
}

function parseIdField(input: unknown, field: string): number {
  const parseResult = idSchema.safeParse((input as Record<string, unknown> | undefined)?.[field]);
  if (!parseResult.success) throw createValidationError({ field, message: "must be a positive integer id" });
  return parseResult.data;
}

function authorizeAccess<Resource>(
  { ceiling: maxAccessLevel }: Viewer,
  resourceName: string,
  resource: Resource | undefined,
  grantedLevel: AccessLevel | undefined,
  requiredLevel: AccessLevel,
): Resource & { level: AccessLevel } {
  const accessDecision = checkAccessLevel(grantedLevel, requiredLevel);
  if (!resource || accessDecision === "hidden") throw createNotFoundError(resourceName);
  if (accessDecision === "allowed") return { ...resource, level: grantedLevel as AccessLevel };
  const scopeDescription = resourceName === "account" ? "every repository of the account" : "the repository";
  const tokenLimitNote =
    checkAccessLevel(maxAccessLevel, requiredLevel) === "allowed"
      ? ""
      : ` This token is limited to ${maxAccessLevel}.`;
  throw createForbiddenError(
    `This requires ${requiredLevel} rights on ${scopeDescription}.${tokenLimitNote}`,
  );
}
