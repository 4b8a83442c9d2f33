import * as z from "zod";
import { listAccounts } from "#/db/queries/accounts.ts";
import { allowedHostSchema } from "#/lib/adapters/outgoing-webhooks/guard.ts";
import { mergeLists } from "#/lib/domain/policy/merge-lists.ts";
import { createConflictError, createNotFoundError } from "#/lib/server/api/errors.ts";
import { ownerProcedure } from "#/lib/server/api/procedures.ts";
import { accountLoginSchema } from "./schemas.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

const ALLOWED_ACCOUNTS_PATH = "/instance/allowed-accounts";
const MAX_ACCOUNTS = 1000;
const accountNameInputSchema = z.object({ name: accountLoginSchema.describe("The account's login or ID") });

export const allowAccount = ownerProcedure
  .route({ method: "POST", path: ALLOWED_ACCOUNTS_PATH, summary: "Add an account to the allowlist" })
  .input(accountNameInputSchema)
  .output(instanceResponseSchema)
  .handler(async ({ input: { name }, context }) => {
    await context.configuration.updateSettings(context.viewer.login, ({ allowedAccounts }) => {
      if (allowedAccounts.length >= MAX_ACCOUNTS)
        throw createConflictError(
          `Cannot add ${name}: the allowlist already has the maximum of ${MAX_ACCOUNTS} accounts.`,
        );
      return { allowedAccounts: [...new Set([...allowedAccounts, name])] };
    });
    return loadInstanceResponse(context);
  });

export const disallowAccount = ownerProcedure
  .route({
    method: "DELETE",
    path: `${ALLOWED_ACCOUNTS_PATH}/{name}`,
    summary: "Remove an account from the allowlist",
  })
  .input(accountNameInputSchema)
  .output(instanceResponseSchema)
  .handler(async ({ input: { name }, context }) => {
    const { db, configuration } = context;
    if (configuration.getCurrent().environment.allowedAccounts.includes(name))
      throw createConflictError(`${name} is set in TRIBUNAL_ALLOWED_ACCOUNTS and cannot be removed here.`);
    // One account may have been allowed both by its name and by its id.
    const accountRows = await listAccounts(db);
    const accountAliases = accountRows
      .map(({ id, login, allowlistEntry }) => [String(id), allowlistEntry ?? login.toLowerCase()])
      .filter((aliases) => aliases.includes(name))
      .flat();
    await configuration.updateSettings(context.viewer.login, ({ allowedAccounts: previousAccounts }) => {
      const allowedAccounts = previousAccounts.filter(
        (allowedName) => allowedName !== name && !accountAliases.includes(allowedName),
      );
      if (allowedAccounts.length === previousAccounts.length) throw createNotFoundError("allowed name");
      return { allowedAccounts };
    });
    return loadInstanceResponse(context);
  });

export const setAllowedHosts = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/allowed-hosts",
    summary: "Set the non-public hosts that notifications may be sent to",
  })
  .input(
    z.strictObject({
      hosts: z.array(allowedHostSchema).max(100),
      base: z
        .array(z.string())
        .max(1000)
        .optional()
        .describe(
          "The host list before the edit. Only the difference between `base` and `hosts` is applied.",
        ),
    }),
  )
  .output(instanceResponseSchema)
  .handler(async ({ input: { hosts, base }, context }) => {
    await context.configuration.updateSettings(context.viewer.login, ({ allowedHosts }) => ({
      allowedHosts: mergeLists({ base: base ?? allowedHosts, ours: hosts, theirs: allowedHosts }).value,
    }));
    return loadInstanceResponse(context);
  });
