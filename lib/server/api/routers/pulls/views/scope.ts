import * as z from "zod";
import { TEXT_CONVERSIONS } from "#/lib/domain/diff/conversion.ts";
import { REASON_CODES } from "#/lib/domain/diff/unread-reason.ts";
import type { PublicFile } from "#/lib/domain/report/public-scope.ts";
import { GUIDANCE_KINDS, GUIDANCE_REASONS, type Guidance } from "#/lib/domain/rules/guidance.ts";

export const fileResponseSchema = z.object({
  path: z.string(),
  oldPath: z.string().optional().describe("The previous path of a renamed file."),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  additions: z.int(),
  deletions: z.int(),
  read: z.boolean().describe("False if the file is excluded from review."),
  reason: z.string().nullable().describe("The reason why the file is excluded from review."),
  reasonCode: z.enum(REASON_CODES).nullable().describe("`reason` as a stable code."),
  reasonDetail: z
    .string()
    .optional()
    .describe("For an excluded lock file, the reason why it has no dependency list."),
  conversion: z
    .enum(TEXT_CONVERSIONS)
    .optional()
    .describe("The conversion applied to the file's content before review, if any."),
}) satisfies z.ZodType<PublicFile>;

const guidanceResponseSchema = z.object({
  kind: z.enum(GUIDANCE_KINDS),
  id: z.string(),
  status: z.enum(["applied", "omitted"]),
  reason: z
    .enum(GUIDANCE_REASONS)
    .nullable()
    .describe("The reason why the guidance was not applied in full, or null if it was."),
  line: z.int().optional().describe("The line of the file `id` that `reason` refers to."),
  detail: z.string().optional(),
}) satisfies z.ZodType<Guidance>;

export const scopeResponseSchema = z.object({
  files: z.array(fileResponseSchema),
  hunks: z.int().describe("The hunk count. Later iterations exclude hunks covered by a complete review."),
  spec: z.string().nullable(),
  tasks: z.string().nullable(),
  guidelines: z.array(z.string()),
  skills: z.array(z.string()),
  lessons: z.array(z.object({ id: z.int(), text: z.string() })).optional(),
  guidance: z
    .array(guidanceResponseSchema)
    .optional()
    .describe("The rules, lessons and tickets that were applied or omitted."),
});
