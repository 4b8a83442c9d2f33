import * as z from "zod";
import { createFileLocation } from "#/lib/domain/findings/finding.ts";
import { toPublicFile } from "#/lib/domain/report/public-scope.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";
import { loadFindingLocations } from "./code/finding-locations.ts";
import { loadRevision, loadRevisionFiles } from "./code/revision.ts";
import { locationResponseSchema } from "./views/finding.ts";
import { fileResponseSchema } from "./views/scope.ts";

export const revisionInputSchema = z.object({
  pullId: idSchema,
  iteration: ordinalSchema
    .optional()
    .describe("The number of the iteration whose revision is read. Defaults to the current revision."),
});

export const listChangedFiles = createPullProcedure("read")
  .route({ method: "GET", path: "/pulls/{pullId}/files", summary: "List the changed files" })
  .input(revisionInputSchema)
  .output(
    z.object({
      head: z.string(),
      files: z.array(fileResponseSchema),
      placements: z
        .array(z.object({ number: z.int(), location: locationResponseSchema }))
        .describe("Each finding whose location at this commit is known."),
    }),
  )
  .handler(async ({ input, context }) => {
    const revision = await loadRevision(context, input.iteration);
    const changedFiles = await loadRevisionFiles(context, revision);
    // A line number of a lock file does not index its dependency list, which replaces the file's diff.
    const dependencyListPaths = new Set(
      changedFiles.flatMap(({ path, conversion }) => (conversion === "dependency_list" ? path : [])),
    );
    const findingLocations = await loadFindingLocations(context.db, input.pullId, revision.head);
    return {
      head: revision.head,
      files: changedFiles.map(toPublicFile),
      placements: findingLocations.map(({ number, location }) => ({
        number,
        location: dependencyListPaths.has(location.path) ? createFileLocation(location.path) : location,
      })),
    };
  });
