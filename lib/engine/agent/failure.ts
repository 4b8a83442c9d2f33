import { ModelError } from "#/lib/adapters/model/model.ts";
import { BudgetError } from "#/lib/engine/budget/budget-error.ts";

/** The model returned no usable response. */
export class AgentError extends Error {}

/** A model refusal. It is never retried on the same model, which would repeat it. */
export class RefusalError extends AgentError {
  readonly category: string | undefined;

  constructor(category: string | undefined) {
    super(describeRefusal(category));
    this.category = category;
  }
}

export function describeRefusal(category: string | undefined): string {
  return `The model refused to answer.${category ? ` The refusal's category is ${category}.` : ""}`;
}

export type AgentFailure = {
  reason: string;
  /** The ISO 8601 time at which an exhausted quota resets, or null. */
  retryAt: string | null;
  /** Whether the error is transient, so that the same request may succeed later. The key is stored in reports. */
  passing: boolean;
  /** Set if a spending limit stopped the stage, in which case its earlier responses are valid. */
  isOverBudget?: true;
};

/** Rethrows `error` if it is a bug or a cancellation rather than a model failure. */
export function toAgentFailure(error: unknown): AgentFailure {
  if (error instanceof AgentError) return { reason: error.message, retryAt: null, passing: false };
  if (!(error instanceof ModelError)) throw error;
  const retryAt = error.kind === "quota" ? error.retryAt : null;
  return {
    reason: error.message,
    retryAt: retryAt?.toISOString() ?? null,
    passing: error.kind === "transient",
    ...(error instanceof BudgetError && { isOverBudget: true }),
  };
}
