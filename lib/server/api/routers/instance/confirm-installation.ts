import * as z from "zod";
import { canAccessInstallation } from "#/lib/adapters/github/registration.ts";
import { requireServices } from "#/lib/server/api/context.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { withUserToken } from "#/lib/server/auth/oauth-tokens.ts";
import {
  getAccountBlockReason,
  isAccountAllowed,
  recordAccount,
  recordRepository,
} from "#/lib/workflows/sweep/accounts.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import { withGitHubErrorMapping } from "./github-errors.ts";

export const confirmInstallation = authenticatedProcedure
  .route({
    method: "POST",
    path: "/installations/{installationId}/confirmation",
    summary: "Register a new installation before the next sweep",
  })
  .input(z.object({ installationId: idSchema }))
  .output(z.object({ accountId: idSchema, login: z.string(), isAllowed: z.boolean() }))
  .handler(async ({ input: { installationId }, context }) => {
    const services = requireServices(context);
    const { db, github, allowedAccounts, now } = services;
    const { environment, app } = context.configuration.getCurrent();
    const oauthClient = app.client && { ...environment.github, ...app.client };
    // `installationId` comes from a redirect URL and is untrusted, so it is verified with the user's token.
    const hasInstallationAccess =
      oauthClient &&
      (await withGitHubErrorMapping(
        withUserToken({ ...context, client: oauthClient }, context.viewer.id, (api) =>
          canAccessInstallation(api, installationId),
        ),
      ));
    const listedInstallation =
      hasInstallationAccess &&
      (await withGitHubErrorMapping(github.listInstallations())).find(
        (installation) => installation.id === installationId,
      );
    if (!listedInstallation) throw createNotFoundError("installation");

    const allowlist = {
      ownerId: (await withGitHubErrorMapping(github.getIdentity())).ownerId,
      names: allowedAccounts,
    };
    const [{ id: accountId, login }, { isSuspended }] = [listedInstallation.account, listedInstallation];
    const accountRow = await recordAccount(
      db,
      { id: accountId, login, installationId, suspended: isSuspended },
      allowlist,
    );
    if (!getAccountBlockReason(accountRow, allowlist)) {
      const listedRepositories = await withGitHubErrorMapping(
        github.getInstallation(installationId).then((installation) => installation.listRepositories()),
      );
      for (const repository of listedRepositories)
        await recordRepository(db, { ...repository, accountId }, now());
      await requestSweep(services, db);
    }
    return { accountId, login, isAllowed: isAccountAllowed(accountRow, allowlist) };
  });
