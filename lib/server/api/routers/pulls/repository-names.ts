import { listRepositoryRefs } from "#/db/queries/lists/repositories.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema } from "#/lib/server/api/schemas.ts";
import { repositoryRefSchema } from "./references.ts";

export const listRepositoryNames = authenticatedProcedure
  .route({
    method: "GET",
    path: "/repository-names",
    summary: "List the repositories that lists can be filtered by",
  })
  .output(createPageSchema(repositoryRefSchema))
  .handler(async ({ context: { db, viewer } }) => ({
    items: await listRepositoryRefs(db, getRepositoryScope(viewer)),
    nextCursor: null,
  }));
