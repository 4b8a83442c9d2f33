import * as z from "zod";
import { toPublicScope } from "#/lib/domain/report/public-scope.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";
import { getIterationScope, loadIteration } from "./load-iteration.ts";
import { scopeResponseSchema } from "./views/scope.ts";

export const getIteration = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/iterations/{iteration}",
    summary: "Read an iteration's inputs and policy",
  })
  .input(z.object({ pullId: idSchema, iteration: ordinalSchema }))
  .output(
    z.object({
      // The stored policy can have keys that the current schema lacks.
      policy: z.record(z.string(), z.unknown()),
      scope: scopeResponseSchema
        .nullable()
        .describe("The review scope. Null until the iteration's brief is built."),
      handoffs: z.array(
        // `from` is the reviewer that wrote the note. `held` is true if the critic confirmed it.
        z.object({ from: z.string(), note: z.string(), held: z.boolean(), reason: z.string() }),
      ),
      positives: z.array(z.string()),
    }),
  )
  .handler(async ({ input, context: { db } }) => {
    const row = await loadIteration(db, input.pullId, input.iteration);
    const { handoffs = [], positives = [] } = row.outcome ?? {};
    const scope = getIterationScope(row);
    return { policy: row.policy, scope: scope && toPublicScope(scope), handoffs, positives };
  });
