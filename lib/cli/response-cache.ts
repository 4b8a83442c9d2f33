import { randomUUID } from "node:crypto";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findStoredResponse, hashModelCall } from "#/lib/adapters/model/digest.ts";
import type { CallId, Model, ModelCall, ModelResponse } from "#/lib/adapters/model/model.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { createMeteredModel, type Ledger } from "#/lib/engine/budget/metered-model.ts";

/** The original `cost` (micro-dollars) and duration (`ms`) of a response. Cache files store these keys. */
export type CallCost = { id: CallId; cost: number; ms: number };

type CachedResponse = CallCost & { answer: ModelResponse };

export type ResponseCacheOptions = {
  directory: string;
  model: Model;
  ledger: Ledger;
  prices: Policy["model_prices"];
};

export type CachingModel = {
  model: Model;
  callCosts: CallCost[];
  getHitCount(): number;
  /** Deletes the cached responses of a failed `stage`, because replaying them would fail again. */
  discardResponses(stage: StageId): Promise<void>;
};

type StageId = Pick<CallId, "part" | "role" | "task">;

export function getStageKey({ part, role, task }: StageId): string {
  return `${part}/${role}/${task}`;
}

/** Wraps `model` with a file cache in `directory` that is keyed on the exact request. */
export function createCachingModel({ directory, model, ledger, prices }: ResponseCacheOptions): CachingModel {
  const callCosts: CallCost[] = [];
  let hitCount = 0;
  const filePathsByStageKey = new Map<string, string[]>();

  const getFilePath = (digest: string): string => join(directory, `${digest}.json`);

  async function callWithCache(call: ModelCall): Promise<ModelResponse> {
    const filePath = getFilePath(hashModelCall(call));
    const stageKey = getStageKey(call.id);
    const filePaths = [...(filePathsByStageKey.get(stageKey) ?? []), filePath];
    // A failure of this call comes from the service or the cost limit, so the stage's earlier responses stay cached.
    filePathsByStageKey.delete(stageKey);
    const cachedResponse = await findStoredResponse(call, (digest) =>
      readCachedResponse(getFilePath(digest)),
    );
    if (cachedResponse) hitCount += 1;
    const { answer: response, ...callCost } = cachedResponse ?? (await callAndStore(call, filePath));
    filePathsByStageKey.set(stageKey, filePaths);
    callCosts.push(callCost);
    return response;
  }

  async function callAndStore(call: ModelCall, filePath: string): Promise<CachedResponse> {
    const costAndDuration = { cost: 0, ms: 0 };
    const trackingLedger: Ledger = {
      async reserve(...request) {
        const reservation = await ledger.reserve(...request);
        if (reservation.kind !== "reserved") return reservation;
        const startedAt = performance.now();
        return {
          ...reservation,
          recordFinalCharge(charge, outcome) {
            Object.assign(costAndDuration, {
              cost: charge.costMicroDollars,
              ms: Math.round(performance.now() - startedAt),
            });
            return reservation.recordFinalCharge(charge, outcome);
          },
        };
      },
    };
    const response = await createMeteredModel(model, trackingLedger, prices)(call);
    const cachedResponse = { id: call.id, ...costAndDuration, answer: response };
    // The response is already paid for, so a full disk or a deleted directory must not fail the call.
    await writeCachedResponse(filePath, cachedResponse).catch(({ code }: NodeJS.ErrnoException) =>
      console.error(`tribunal: Could not cache a model response in ${directory} (${code})`),
    );
    return cachedResponse;
  }

  async function discardResponses(stage: StageId): Promise<void> {
    await Promise.all(
      (filePathsByStageKey.get(getStageKey(stage)) ?? []).map((filePath) => rm(filePath, { force: true })),
    );
  }
  return { model: callWithCache, callCosts, getHitCount: () => hitCount, discardResponses };
}

async function writeCachedResponse(filePath: string, response: CachedResponse): Promise<void> {
  const temporaryPath = `${filePath}.${randomUUID()}`;
  await writeFile(temporaryPath, JSON.stringify(response));
  await rename(temporaryPath, filePath);
}

/** Returns null, a cache miss, if `filePath` is missing or was left empty by a power failure. */
function readCachedResponse(filePath: string): Promise<CachedResponse | null> {
  return readFile(filePath, "utf8")
    .then(JSON.parse)
    .catch(() => null);
}
