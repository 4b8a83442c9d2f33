import * as z from "zod";

/** A GitHub id or a row id. */
export const idSchema = z.int().positive();

/** The number of a pull request, an iteration or a finding. Their columns are 32-bit integers. */
export const ordinalSchema = z.int32().positive();

/** A timestamp in a response, as returned by `date.toISOString()`. */
export const timestampSchema = z.iso.datetime();

export type PageSchema<Item extends z.ZodType> = z.ZodObject<{
  items: z.ZodArray<Item>;
  nextCursor: z.ZodNullable<z.ZodString>;
}>;

export function createPageSchema<Item extends z.ZodType>(itemSchema: Item): PageSchema<Item> {
  return z.object({
    items: z.array(itemSchema),
    nextCursor: z.string().nullable().describe("The `cursor` of the next page. Null on the last page."),
  });
}
