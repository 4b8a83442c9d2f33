import * as z from "zod";
import { listRepositoryPolicies } from "#/db/queries/lists/repositories.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { pickEditableValues } from "#/lib/domain/policy/edit.ts";
import { createAccountProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema, idSchema } from "#/lib/server/api/schemas.ts";
import { policyResponseSchema } from "./views.ts";

const overrideResponseSchema = z.object({
  repository: z.object({ id: idSchema, owner: z.string(), name: z.string() }),
  canEdit: z.boolean(),
  versionId: idSchema.nullable().describe("The `baseVersion` for a save of this repository's policy"),
  values: policyResponseSchema.shape.values.describe("The repository's layer"),
  file: policyResponseSchema.shape.file,
});

export const listOverrides = createAccountProcedure("read")
  .route({
    method: "GET",
    path: "/accounts/{accountId}/policy/overrides",
    summary: "List the repositories that override policy keys",
  })
  .input(z.object({ accountId: idSchema }))
  .output(createPageSchema(overrideResponseSchema))
  .handler(async ({ context: { db, viewer, account } }) => {
    const rows = await listRepositoryPolicies(db, getRepositoryScope(viewer), account.id);
    const overrides = rows
      .map(({ repository, version }) => ({
        repository,
        canEdit: viewer.levelsByRepositoryId.get(repository.id) === "admin",
        versionId: version?.id ?? null,
        values: pickEditableValues(version?.body ?? {}),
        file: repository.policyFile,
      }))
      .filter(({ values, file }) => Object.keys({ ...values, ...file }).length > 0);
    return { items: overrides, nextCursor: null };
  });
