import { call } from "@orpc/server";
import * as z from "zod";
import { POLICY_MODES } from "#/lib/domain/policy/operator-keys.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { type ApiError, createValidationError, type ValidationIssue } from "#/lib/server/api/errors.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { MAX_BULK_REPOSITORIES } from "./bulk-limit.ts";
import { connectRepository, pauseRepository, resumeRepository, setMode } from "./connection.ts";
import { repositoryResponseSchema } from "./view.ts";

const PROCEDURE_BY_ACTION = {
  connect: connectRepository,
  pause: pauseRepository,
  resume: resumeRepository,
  set_mode: setMode,
};

const bulkInputSchema = z.strictObject({
  repositoryIds: z.array(idSchema).min(1).max(MAX_BULK_REPOSITORIES),
  action: z.enum(["connect", "pause", "resume", "set_mode"]),
  mode: z.enum(POLICY_MODES).optional().describe("Required for `set_mode`, and optional for `connect`"),
});

const bulkResultSchema = z.object({
  repositoryId: idSchema,
  repository: repositoryResponseSchema
    .nullable()
    .describe("The updated repository, or null if `error` is set"),
  error: z
    .object({
      code: z.string(),
      status: z.int(),
      message: z.string(),
      data: z
        .object({ issues: z.array(z.object({ field: z.string(), message: z.string() })).optional() })
        .optional(),
    })
    .nullable()
    .describe("The error that a request for this repository alone would return"),
});

type BulkResult = z.infer<typeof bulkResultSchema>;

export const bulkUpdateRepositories = authenticatedProcedure
  .route({
    method: "POST",
    path: "/repositories/bulk",
    summary: "Connect, pause, resume or set the mode of several repositories",
    description:
      "Each repository requires admin rights, and is changed and audited separately. " +
      "The status is 200 even if some fail, so read the `error` of each result.",
  })
  .input(bulkInputSchema)
  .output(z.object({ results: z.array(bulkResultSchema) }))
  .handler(async ({ context, input: { repositoryIds, action, mode } }) => {
    if (action === "set_mode" && !mode)
      throw createValidationError({ field: "mode", message: "is required for the action set_mode" });
    if (mode && (action === "pause" || action === "resume"))
      throw createValidationError({ field: "mode", message: `cannot be set with the action ${action}` });

    // The request is authenticated, and counted against the rate limit, only once.
    const itemContext: RequestContext = { ...context, findViewer: async () => context.viewer };
    const procedure = PROCEDURE_BY_ACTION[action] as typeof connectRepository;
    const bulkResults: BulkResult[] = [];
    for (const repositoryId of new Set(repositoryIds)) {
      try {
        const repository = await call(
          procedure,
          { repositoryId, ...(mode && { mode }) },
          { context: itemContext },
        );
        bulkResults.push({ repositoryId, repository, error: null });
      } catch (error) {
        const { code, status, message, data } = error as ApiError & { data?: { issues?: ValidationIssue[] } };
        bulkResults.push({ repositoryId, repository: null, error: { code, status, message, data } });
      }
    }
    return { results: bulkResults };
  });
