import * as z from "zod";
import type { ModelUsageTotals } from "#/db/queries/details/stage-usage.ts";
import type { ReviewSpending } from "#/lib/domain/report/report.ts";

export const spendingResponseSchema = z.object({
  calls: z.int(),
  inputTokens: z.int(),
  cachedTokens: z.int().describe("The share of `inputTokens` that was read from the cache."),
  outputTokens: z.int(),
  dollars: z.number(),
  isEstimate: z
    .boolean()
    .describe("Whether `dollars` includes the estimated cost of an interrupted model call."),
}) satisfies z.ZodType<ReviewSpending>;

export function sumUsage(usages: ModelUsageTotals[]): z.infer<typeof spendingResponseSchema> {
  const sumField = (key: keyof ModelUsageTotals): number =>
    usages.reduce((sum, usage) => sum + usage[key], 0);
  return {
    calls: sumField("calls"),
    inputTokens: sumField("inputTokens"),
    cachedTokens: sumField("cachedTokens"),
    outputTokens: sumField("outputTokens"),
    dollars: sumField("cost") / 1e6,
    isEstimate: sumField("estimatedCallCount") > 0,
  };
}
