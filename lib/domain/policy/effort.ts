export const EFFORT_LEVELS = ["quick", "standard", "deep"] as const;
export type EffortLevel = (typeof EFFORT_LEVELS)[number];

export type EffortSettings = {
  thinkingLevel: "low" | "medium" | "high";
  /**
   * Rounds of tool calls per role: the prompt requests `targetCount`, cost estimates assume `typicalCount`, and
   * `maxCount` is enforced.
   */
  toolTurns: { targetCount: number; typicalCount: number; maxCount: number };
  /** Replaces `toolTurns` in an iteration that the combined reviewer reads. */
  smallPushToolTurns: EffortSettings["toolTurns"];
  /** Multiplies the policy's `context_tokens`. */
  contextFactor: number;
};

/**
 * Effort controls the amount of context that the panel reads in addition to the diff. The whole diff is read at every
 * level.
 */
export const EFFORT_SETTINGS_BY_LEVEL: Record<EffortLevel, EffortSettings> = {
  quick: {
    thinkingLevel: "low",
    toolTurns: { targetCount: 1, typicalCount: 1, maxCount: 3 },
    smallPushToolTurns: { targetCount: 1, typicalCount: 1, maxCount: 1 },
    contextFactor: 0.5,
  },
  standard: {
    thinkingLevel: "medium",
    toolTurns: { targetCount: 1, typicalCount: 3, maxCount: 10 },
    smallPushToolTurns: { targetCount: 1, typicalCount: 1, maxCount: 2 },
    contextFactor: 1,
  },
  deep: {
    thinkingLevel: "high",
    toolTurns: { targetCount: 8, typicalCount: 8, maxCount: 20 },
    smallPushToolTurns: { targetCount: 3, typicalCount: 3, maxCount: 6 },
    contextFactor: 2,
  },
};
