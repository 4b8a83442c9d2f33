import * as z from "zod";
import { buildPolicyJsonSchema } from "#/lib/domain/policy/json-schema.ts";
import { paginationFields } from "#/lib/server/api/pagination.ts";
import { createScopeProcedure, publicProcedure } from "#/lib/server/api/procedures.ts";
import { addressInputSchema, MAX_ADDRESSES } from "#/lib/server/api/routers/channels/write-address.ts";
import { refreshPolicyFile } from "#/lib/server/api/routers/repositories/policy-file.ts";
import { createPageSchema, idSchema } from "#/lib/server/api/schemas.ts";
import { ACCOUNT_SCOPE, REPOSITORY_SCOPE, type RouteScope } from "#/lib/server/api/scope-routes.ts";
import { loadPolicyResponse } from "./layers.ts";
import { listOverrides } from "./overrides.ts";
import { replayPolicy } from "./replay.ts";
import { restorePolicy, savePolicy } from "./save.ts";
import { listPolicyVersions } from "./versions.ts";
import {
  baseVersionSchema,
  draftValuesSchema,
  policyResponseSchema,
  replayResponseSchema,
  versionResponseSchema,
} from "./views.ts";

const saveFields = {
  baseVersion: baseVersionSchema,
  values: draftValuesSchema,
  addresses: z
    .array(addressInputSchema.required({ baseStoredAt: true }))
    .max(MAX_ADDRESSES)
    .optional()
    .describe("Channel addresses to store in the same transaction"),
};
const restoreFields = { baseVersion: baseVersionSchema, versionId: idSchema };

const createPolicyRoutes = <IdInput>({
  kind,
  path,
  possessivePhrase,
  idInputSchema,
  addIdField,
}: RouteScope<IdInput>) => ({
  get: createScopeProcedure(kind, "read")
    .route({ method: "GET", path: `${path}/policy`, summary: `Read ${possessivePhrase} policy` })
    .input(idInputSchema)
    .output(policyResponseSchema)
    .handler(async ({ context }) => {
      const { repository } = context;
      return loadPolicyResponse({
        ...context,
        repository: repository && (await refreshPolicyFile({ ...context, repository })),
      });
    }),
  save: createScopeProcedure(kind, "admin")
    .route({ method: "PUT", path: `${path}/policy`, summary: `Save ${possessivePhrase} policy` })
    .input(addIdField(z.strictObject({ ...saveFields })))
    .output(policyResponseSchema)
    .handler(({ context, input }) => savePolicy(context, input)),
  replay: createScopeProcedure(kind, "admin")
    .route({
      method: "POST",
      path: `${path}/policy/replay`,
      summary: `Simulate a draft policy on ${possessivePhrase} past decisions`,
    })
    .input(addIdField(z.strictObject({ values: draftValuesSchema })))
    .output(replayResponseSchema)
    .handler(({ context, input }) => replayPolicy(context, input)),
  versions: createScopeProcedure(kind, "read")
    .route({
      method: "GET",
      path: `${path}/policy/versions`,
      summary: `List the versions of ${possessivePhrase} policy`,
    })
    .input(addIdField(z.object({ cursor: paginationFields.cursor })))
    .output(createPageSchema(versionResponseSchema))
    .handler(({ context, input }) => listPolicyVersions(context, input)),
  restore: createScopeProcedure(kind, "admin")
    .route({
      method: "POST",
      path: `${path}/policy/versions/{versionId}/restore`,
      summary: `Restore a version of ${possessivePhrase} policy`,
    })
    .input(addIdField(z.strictObject({ ...restoreFields })))
    .output(policyResponseSchema)
    .handler(({ context, input }) => restorePolicy(context, input)),
});

const getPolicyFileSchema = publicProcedure
  .route({ method: "GET", path: "/policy/schema.json", summary: "Read the JSON Schema of .tribunal.yml" })
  .output(z.record(z.string(), z.unknown()))
  .handler(() => buildPolicyJsonSchema());

export const policy = {
  account: { ...createPolicyRoutes(ACCOUNT_SCOPE), overrides: listOverrides },
  repository: createPolicyRoutes(REPOSITORY_SCOPE),
  fileSchema: getPolicyFileSchema,
};
