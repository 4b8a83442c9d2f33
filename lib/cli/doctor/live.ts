import type { ModelConfig } from "#/lib/adapters/model/config.ts";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { type Model, ModelError, type Usage } from "#/lib/adapters/model/model.ts";
import { computeUsageCost, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { LIVE_CHECK_TARGETS, type LiveCheckResult, runLiveCheck } from "#/lib/engine/agent/live-check.ts";
import {
  createFailResult,
  createOkResult,
  createSkipResult,
  createWarnResult,
  type DoctorCheck,
} from "./check.ts";

/** `setting` names where `model` is set, such as `role_models.judge`. */
export type PricedChoice = { setting: string; model: string; price: ModelPrice };

type LiveCheckReport = LiveCheckResult & { schemaRejection: string | null };

/** Makes billed calls: at most two for each model and output schema. The last check reports their cost. */
export async function* checkLiveCalls(
  config: ModelConfig,
  modelChoices: PricedChoice[],
  effort: Policy["effort"],
): AsyncGenerator<DoctorCheck> {
  let costMicroDollars = 0;
  let callCount = 0;
  for (const { setting, model: modelName, price } of modelChoices) {
    const recordUsage = (usage: Usage): void => {
      costMicroDollars += computeUsageCost(price, usage);
      callCount += 1;
    };
    for (const checkTarget of LIVE_CHECK_TARGETS) {
      const label = `${modelName} (${setting}), ${checkTarget}`;
      let schemaRejection: string | null = null;
      const providerModel = createModel(config, {
        onSchemaRejected({ reason }) {
          schemaRejection = reason;
        },
      });
      const model: Model = async (call) => {
        const response = await providerModel({ ...call, onInterrupted: recordUsage });
        recordUsage(response.usage);
        return response;
      };
      try {
        const liveCheckResult = await runLiveCheck(model, { modelName, target: checkTarget, effort });
        yield* toLiveChecks(label, { ...liveCheckResult, schemaRejection });
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        const hint =
          error.kind === "fatal" ? `Correct the provider's settings or ${setting}.` : "Retry later.";
        yield { name: "Live call", ...createFailResult(`${label}: ${error.message}`, hint) };
        break;
      }
    }
  }
  const formattedDollars = (costMicroDollars / 1e6).toFixed(4);
  yield {
    name: "Live cost",
    ...createOkResult(`$${formattedDollars} for ${callCount} ${callCount === 1 ? "call" : "calls"}`),
  };
}

export function toLiveChecks(label: string, report: LiveCheckReport): DoctorCheck[] {
  return [
    { name: "Tool calls", ...checkToolCall(report) },
    { name: "Output schema", ...checkOutputSchema(report) },
    { name: "Prompt cache", ...checkPromptCache(report) },
  ].map((check) => ({ ...check, found: `${label}: ${check.found}` }));
}

function checkToolCall({ toolCallStatus }: LiveCheckReport): Omit<DoctorCheck, "name"> {
  const hint = "Enable tool calls on the model server, or choose a model that supports them.";
  if (toolCallStatus === "missing") return createFailResult("The model called no tool.", hint);
  if (toolCallStatus === "result_ignored")
    return createFailResult("The answer lacks the tool's result.", hint);
  return createOkResult("The model called a tool and used its result");
}

function checkOutputSchema({ outputError, schemaRejection }: LiveCheckReport): Omit<DoctorCheck, "name"> {
  if (outputError)
    return createFailResult(outputError, "Choose a model and a server that support structured output.");
  if (!schemaRejection) return createOkResult("The answer matches the schema");
  return createWarnResult(
    `The provider rejected the schema, which works in the prompt. ${schemaRejection}`,
    "Tribunal sends the schema in the prompt, so an invalid answer can cost another call.",
  );
}

function checkPromptCache({ cachedTokenCount }: LiveCheckReport): Omit<DoctorCheck, "name"> {
  if (cachedTokenCount === null) return createSkipResult("There was no second call.");
  if (cachedTokenCount > 0) return createOkResult(`The second call read ${cachedTokenCount} cached tokens`);
  return createWarnResult(
    "The second call reported no cached tokens.",
    "Each call is billed for its whole prompt. If you use a gateway, check that it supports prompt caching.",
  );
}
