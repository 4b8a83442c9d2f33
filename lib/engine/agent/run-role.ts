import { ModelError } from "#/lib/adapters/model/model.ts";
import { getRoleModel, listModelChoices } from "#/lib/domain/policy/role-models.ts";
import { findModelChoiceError } from "#/lib/engine/budget/model-choice.ts";
import { AgentError, RefusalError } from "./failure.ts";
import type { SharedPrefix } from "./request.ts";
import { type Agent, type AgentTask, buildFirstCall, runAgent } from "./run-agent.ts";

/** `notices` contains the reason if the fallback model was used. */
export type RoleResult<Value> = { value: Value; notices: string[] };

/** The input bound is keyed on the prefix object, so all roles that use one model must get the same object. */
const variantsByPrefix = new WeakMap<SharedPrefix, Map<string, SharedPrefix>>();

/**
 * Runs `agentTask` on its role's model. After a refusal or a persistent overload, it restarts on `fallback_model` as a
 * new conversation, because thinking blocks are valid only for the model that wrote them.
 */
export async function runRole<Value>(agent: Agent, agentTask: AgentTask<Value>): Promise<RoleResult<Value>> {
  const { policy } = agent;
  if (!policy) return { value: await runAgent(agent, agentTask), notices: [] };
  // Validate the models of all roles first, so that no reviewer call is billed if the judge's model is invalid.
  const choiceError = findModelChoiceError(listModelChoices(policy), policy);
  if (choiceError) throw new ModelError("fatal", choiceError);

  const roleModel = getRoleModel(policy, agentTask.id.role);
  const { fallback_model: fallbackModel } = policy;
  const fallbackPrefix =
    fallbackModel && fallbackModel !== roleModel && getPrefixVariant(agent.prefix, fallbackModel);
  const fallbackTask: AgentTask<Value> = { ...agentTask, id: { ...agentTask.id, isFallback: true } };
  const fallbackCall = fallbackPrefix ? buildFirstCall(fallbackPrefix, fallbackTask) : undefined;
  const roleAgent: Agent = {
    ...agent,
    prefix: getPrefixVariant(agent.prefix, roleModel),
    model: (call) => agent.model({ ...call, fallbackCall }),
  };
  try {
    return { value: await runAgent(roleAgent, agentTask), notices: [] };
  } catch (error) {
    const cause = describeFallbackCause(error);
    if (!cause) throw error;
    if (fallbackPrefix)
      return {
        value: await runAgent({ ...agent, prefix: fallbackPrefix }, fallbackTask),
        notices: [`${roleModel} ${cause}, so ${fallbackModel} answered.`],
      };
    if (error instanceof RefusalError)
      throw new AgentError(`${error.message} Set fallback_model to restart the role on another model.`);
    throw error;
  }
}

function describeFallbackCause(error: unknown): string | null {
  if (error instanceof RefusalError) return error.category ? `refused (${error.category})` : "refused";
  return error instanceof ModelError && error.code === "overload" ? "was overloaded" : null;
}

function getPrefixVariant(prefix: SharedPrefix, model: string): SharedPrefix {
  if (model === prefix.model) return prefix;
  return variantsByPrefix
    .getOrInsertComputed(prefix, () => new Map())
    .getOrInsertComputed(model, () => ({ ...prefix, model }));
}
