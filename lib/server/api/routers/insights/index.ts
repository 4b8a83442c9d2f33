import { getInsights } from "./get.ts";

export const insights = { get: getInsights };
