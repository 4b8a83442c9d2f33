import type { Db } from "#/db/database.ts";
import { loadStoredResponses } from "#/db/queries/model-calls.ts";
import { findStoredResponse } from "#/lib/adapters/model/digest.ts";
import type { Model, ModelResponse } from "#/lib/adapters/model/model.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";

/** Wraps `model` so that a request with the digest of a stored one gets the stored response. */
export async function createReplayingModel(
  db: Db,
  iterationRow: IterationRow,
  model: Model,
): Promise<{ model: Model; startedParts: Set<number> }> {
  const responseRows = await loadStoredResponses(db, iterationRow);
  const responsesByDigest = new Map(responseRows.map(({ digest, answer }) => [digest, answer]));
  return {
    startedParts: new Set(responseRows.map(({ part }) => part)),
    async model(call) {
      if (responsesByDigest.size === 0) return model(call);
      const storedResponse = await findStoredResponse(
        call,
        (digest) => responsesByDigest.get(digest) ?? null,
      );
      return storedResponse ? (JSON.parse(storedResponse) as ModelResponse) : model(call);
    },
  };
}
