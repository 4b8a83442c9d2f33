import * as z from "zod";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { refreshPolicyFile } from "./policy-file.ts";
import { loadRepositoryResponse, repositoryResponseSchema } from "./view.ts";

export const getRepository = createRepositoryProcedure("read")
  .route({
    method: "GET",
    path: "/repositories/{repositoryId}",
    summary: "Read a repository, with its health",
  })
  .input(z.object({ repositoryId: idSchema }))
  .output(repositoryResponseSchema)
  .handler(async ({ context }) =>
    loadRepositoryResponse({ ...context, repository: await refreshPolicyFile(context) }),
  );
