import * as z from "zod";
import { expandBraces, MAX_BRACE_EXPANSIONS } from "./globs.ts";

/** Returns an enum schema of `options` that is case-insensitive and treats `-` and `_` as equal. */
export function createEnumSchema<const Option extends string>(
  options: readonly [Option, ...Option[]],
): z.ZodType<Option> {
  const normalizeOption = (option: string): string => option.trim().toLowerCase().replaceAll("-", "_");
  return z.preprocess(
    (value) =>
      (typeof value === "string" &&
        options.find((option) => normalizeOption(option) === normalizeOption(value))) ||
      value,
    z.enum(options),
  );
}

/** Returns a schema that accepts a list of `itemSchema` values, or a single value as a list of one item. */
export function createListSchema<Item>(itemSchema: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(itemSchema).max(500));
}

export const textSchema = z
  .string()
  .trim()
  .min(1, { abort: true })
  .max(500, { abort: true })
  .refine((value) => !/^[“”„‘’]/.test(value), {
    error: 'is in curly quotes; use straight quotes, like "this"',
  });

/** Matches several values in one string, or a list item without a space after its dash. */
const INLINE_LIST_PATTERN = /[,;\n]|[/*] | \*|^-/;

/** Rejects `a, b`, which would otherwise be one name that matches nothing. */
export const listItemSchema = textSchema.refine(
  (value) => !INLINE_LIST_PATTERN.test(value.replace(/\{[^}]*\}/g, "")),
  {
    error: "is a list written as a string; use list syntax, like [a, b]",
  },
);

export const globSchema = listItemSchema
  .refine((value) => !/\\[\w*]/.test(value), { error: "contains a backslash; separate directories with /" })
  .refine((value) => /[^!./]/.test(value), { error: 'contains no path; write "**" for every file' })
  .refine((value) => expandBraces(value).length > 0, {
    error: `has braces that expand to more than ${MAX_BRACE_EXPANSIONS} globs`,
  });

export const globListSchema = createListSchema(globSchema).refine(
  ([firstGlob]) => !firstGlob?.startsWith("!"),
  {
    error: 'starts with a negated glob; list the paths to include first, like ["**", "!a"]',
  },
);

export const exactPathSchema = globSchema.refine((value) => !value.includes("*"), {
  error: "cannot contain a wildcard; list each path in full",
});

export const directoryPathSchema = exactPathSchema.transform((path) =>
  path.replace(/^\.?\//, "").replace(/\/+$/, ""),
);

/** GitHub logins are case-insensitive, and are often written with a leading `@`. */
export const loginSchema = listItemSchema
  .refine((name) => !/[ *]/.test(name), { error: "must contain exact GitHub logins, like [a, b]" })
  .transform((name) => name.replace(/^@/, "").toLowerCase());

export const dollarsSchema = z.number().positive().max(1_000_000);
