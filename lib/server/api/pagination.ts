import * as z from "zod";

export const paginationFields = {
  cursor: z
    .string()
    .regex(/^\d{1,16}-\d{1,16}$/, "must be the `nextCursor` of an earlier page")
    .optional(),
  limit: z.int().min(1).max(100).default(50),
};

/** `rows` comes from `Keyset.selectPage`, and has `pageSize + 1` entries if a next page exists. */
export function toPage<Row extends { cursor: string }, Item>(
  rows: Row[],
  pageSize: number,
  toItem: (row: Row, index: number) => Item,
): { items: Item[]; nextCursor: string | null } {
  return {
    items: rows.slice(0, pageSize).map(toItem),
    nextCursor: (rows[pageSize] && rows[pageSize - 1]?.cursor) ?? null,
  };
}
