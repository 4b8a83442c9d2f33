import { createLoader, parseAsInteger, parseAsNumberLiteral } from "nuqs/server";
import type { ApiInputs } from "#/lib/server/api/router.ts";

export const PERIOD_DAY_COUNTS = [7, 30, 90, 365] as const;

export const INSIGHTS_PARAMS = {
  days: parseAsNumberLiteral(PERIOD_DAY_COUNTS).withDefault(30),
  repository: parseAsInteger,
};

export const loadInsightsParams = createLoader(INSIGHTS_PARAMS);

export function buildInsightsInput({
  days: dayCount,
  repository: repositoryId,
}: {
  days: number;
  repository: number | null;
}): ApiInputs["insights"]["get"] {
  return { days: dayCount, ...(repositoryId !== null && { repositoryId }) };
}
