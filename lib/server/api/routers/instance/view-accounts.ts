import * as z from "zod";
import { limitsSchema } from "#/lib/domain/policy/limits.ts";
import type { AccountRow } from "#/lib/domain/records/repository.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Configuration } from "#/lib/workflows/instance/configuration.ts";
import { isAccountAllowed } from "#/lib/workflows/sweep/accounts.ts";

export const accountResponseSchema = z.object({
  id: idSchema.nullable().describe("Null for an allowed name that matches no installation"),
  login: z.string(),
  allowedBy: z
    .enum(["app", "environment", "stored"])
    .nullable()
    .describe("Null if the account is not allowed"),
  installation: z.enum(["active", "suspended", "none"]),
  limits: limitsSchema,
});

type AccountResponse = z.infer<typeof accountResponseSchema>;

/** Accounts that are not allowed yet come first. An account that is neither allowed nor installed is omitted. */
export function toAccountResponses(
  rows: AccountRow[],
  configuration: Configuration,
  ownerId: number,
): AccountResponse[] {
  const { environment, allowedAccounts } = configuration;
  const getAllowSource = (row: AccountRow): AccountResponse["allowedBy"] => {
    if (row.id === ownerId) return "app";
    if (isAccountAllowed(row, { ownerId, names: environment.allowedAccounts })) return "environment";
    // A newly allowed name is not bound to its account until the running sweep sets `allowlistEntry`.
    const allowlistEntry = row.allowlistEntry ?? findUnclaimedName(row.login.toLowerCase(), rows);
    return isAccountAllowed({ ...row, allowlistEntry }, { ownerId, names: allowedAccounts })
      ? "stored"
      : null;
  };
  const knownAccounts = rows.map((row): AccountResponse => {
    const installation = row.installationId === null ? "none" : row.suspended ? "suspended" : "active";
    return { id: row.id, login: row.login, allowedBy: getAllowSource(row), installation, limits: row.limits };
  });
  const usedNames = rows.flatMap(({ id, login, allowlistEntry }) => [
    String(id),
    login.toLowerCase(),
    allowlistEntry,
  ]);
  const uninstalledAccounts = [...new Set(allowedAccounts)]
    .filter((name) => !usedNames.includes(name))
    .map((login): AccountResponse => {
      const allowedBy = environment.allowedAccounts.includes(login) ? "environment" : "stored";
      return { id: null, login, allowedBy, installation: "none", limits: {} };
    });
  return [...knownAccounts, ...uninstalledAccounts]
    .filter(({ allowedBy, installation }) => allowedBy || installation !== "none")
    .toSorted((a, b) => Number(!b.allowedBy) - Number(!a.allowedBy) || a.login.localeCompare(b.login));
}

function findUnclaimedName(name: string, rows: AccountRow[]): string | null {
  return rows.some(({ allowlistEntry }) => allowlistEntry === name) ? null : name;
}
