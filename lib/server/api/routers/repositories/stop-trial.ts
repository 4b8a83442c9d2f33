import * as z from "zod";
import { stopTrials } from "#/db/queries/details/trial.ts";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { loadTrialResponse, trialResponseSchema } from "./trial-view.ts";

export const stopTrial = createRepositoryProcedure("admin")
  .route({ method: "POST", path: "/repositories/{repositoryId}/trial/stop", summary: "Stop a trial" })
  .input(z.strictObject({ repositoryId: idSchema }))
  .output(trialResponseSchema)
  .handler(async ({ context: { db, services, repository, viewer } }) => {
    await stopTrials(db, repository.id, `${viewer.login} stopped it`, services.now());
    return loadTrialResponse(db, repository.id);
  });
