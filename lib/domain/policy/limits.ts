import * as z from "zod";
import { dollarsSchema } from "./fields.ts";

/** The policy keys that only the instance's owner can set. An omitted key is inherited. */
export const limitsSchema = z
  .strictObject({
    max_usd_per_iteration: dollarsSchema,
    max_usd_per_pull: dollarsSchema,
    max_usd_per_month: dollarsSchema,
  })
  .partial();

export type SpendingLimits = z.infer<typeof limitsSchema>;

export const LIMIT_KEYS = limitsSchema.keyof().options;
