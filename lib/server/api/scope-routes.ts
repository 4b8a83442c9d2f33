import * as z from "zod";
import type { PolicyScope } from "#/db/queries/policy-versions.ts";
import { idSchema } from "./schemas.ts";

type PolicyScopeKind = PolicyScope["kind"];

/** The differences between the account and repository variants of a route. */
export type RouteScope<IdInput> = {
  kind: PolicyScopeKind;
  path: `/${string}`;
  /** The possessive in route summaries, such as "an account's". */
  possessivePhrase: string;
  /** An object with only `accountId` or `repositoryId`. */
  idInputSchema: z.ZodType<unknown, IdInput>;
  /** Adds `accountId` or `repositoryId` to `schema`. */
  addIdField<Schema extends z.ZodObject>(
    schema: Schema,
  ): z.ZodType<z.output<Schema>, z.input<Schema> & IdInput>;
};

export const ACCOUNT_SCOPE = createRouteScope("account", "/accounts/{accountId}", "an account's");
export const REPOSITORY_SCOPE = createRouteScope(
  "repository",
  "/repositories/{repositoryId}",
  "a repository's",
);

function createRouteScope<ScopeKind extends PolicyScopeKind>(
  kind: ScopeKind,
  path: `/${string}`,
  possessivePhrase: string,
): RouteScope<Record<`${ScopeKind}Id`, number>> {
  const idShape = { [`${kind}Id`]: idSchema };
  // The casts are needed because TypeScript widens a computed key to `string`.
  return {
    kind,
    path,
    possessivePhrase,
    idInputSchema: z.object(idShape) as never,
    addIdField: (schema) => schema.clone({ ...schema.def, shape: { ...idShape, ...schema.shape } }) as never,
  };
}
