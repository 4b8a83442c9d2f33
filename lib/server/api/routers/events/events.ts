import { eventIterator, ORPCError } from "@orpc/server";
import * as z from "zod";
import { checkAccessLevel } from "#/lib/domain/access/rights.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";

const ACCESS_CHECK_INTERVAL_MS = 5000;

/** The stream limit per user. The dashboard opens one stream per visible tab. */
export const MAX_STREAMS = 50;

const eventSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("ready") }).describe("The first event. Every later change is delivered."),
  z.object({ kind: z.literal("changed"), repositoryId: idSchema, pullId: idSchema }),
  z.object({ kind: z.literal("lessons_changed"), repositoryId: idSchema }),
  z
    .object({ kind: z.literal("access_reduced") })
    .describe("Your access level on at least one repository was reduced."),
]);

export type LiveEvent = z.infer<typeof eventSchema>;

export const streamEvents = authenticatedProcedure
  .route({
    method: "GET",
    path: "/events",
    summary: "Stream changes of pull requests, lessons and your rights as server-sent events",
  })
  .use(({ context, next }) => {
    if (context.changeFeed.countStreams(context.viewer.id) < MAX_STREAMS) return next();
    throw new ORPCError("TOO_MANY_REQUESTS", { message: `You have ${MAX_STREAMS} streams open. Close one.` });
  })
  .output(eventIterator(eventSchema))
  .handler(async function* ({ context, signal }): AsyncGenerator<LiveEvent> {
    let { levelsByRepositoryId } = context.viewer;
    let accessCheckedAt = Date.now();
    let isFirstBatch = true;
    for await (const changes of context.changeFeed.streamBatches(
      context.viewer.id,
      ACCESS_CHECK_INTERVAL_MS,
      signal,
    )) {
      if (isFirstBatch) yield { kind: "ready" };
      isFirstBatch = false;
      if (Date.now() - accessCheckedAt >= ACCESS_CHECK_INTERVAL_MS) {
        const viewer = await context.findViewer();
        if (!viewer) return;
        if (hasReducedAccess(levelsByRepositoryId, viewer.levelsByRepositoryId))
          yield { kind: "access_reduced" };
        [levelsByRepositoryId, accessCheckedAt] = [viewer.levelsByRepositoryId, Date.now()];
      }
      for (const { repositoryId, pullId } of changes) {
        if (!levelsByRepositoryId.has(repositoryId)) continue;
        yield pullId ? { kind: "changed", repositoryId, pullId } : { kind: "lessons_changed", repositoryId };
      }
    }
  });

function hasReducedAccess(
  previousLevelsByRepositoryId: Viewer["levelsByRepositoryId"],
  currentLevelsByRepositoryId: Viewer["levelsByRepositoryId"],
): boolean {
  return [...previousLevelsByRepositoryId].some(
    ([repositoryId, level]) =>
      checkAccessLevel(currentLevelsByRepositoryId.get(repositoryId), level) !== "allowed",
  );
}
