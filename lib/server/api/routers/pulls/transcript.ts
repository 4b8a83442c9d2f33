import * as z from "zod";
import { listStageModelCalls } from "#/db/queries/details/pull.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";
import { loadIteration } from "./load-iteration.ts";
import { toTurnResponse, turnResponseSchema } from "./views/transcript.ts";

const stageKeyTextSchema = z.string().max(80);

export const getTranscript = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/iterations/{iteration}/transcript",
    summary: "Read one stage's conversation with the model",
  })
  .input(
    z.object({
      pullId: idSchema,
      iteration: ordinalSchema,
      role: stageKeyTextSchema,
      part: z.int32().min(0).default(1),
      task: stageKeyTextSchema.default(""),
    }),
  )
  .output(
    z.object({
      turns: z
        .array(turnResponseSchema)
        .describe("The stage's turns. Empty if its responses were reused from an earlier attempt."),
      isExpired: z
        .boolean()
        .describe(
          "Whether the prompts and responses have expired and been deleted. The turns keep their cost and timestamps.",
        ),
    }),
  )
  .handler(async ({ input: { pullId, iteration, role, part, task }, context: { db } }) => {
    const row = await loadIteration(db, pullId, iteration);
    const modelCalls = await listStageModelCalls(db, { iterationId: row.id, part, role, task });
    return { turns: modelCalls.map(toTurnResponse), isExpired: row.transcriptExpiredAt !== null };
  });
