import { keepPreviousData } from "@tanstack/react-query";

type NonEmptyFilters<Filters> = { [Key in keyof Filters]?: NonNullable<Filters[Key]> };

/** Returns `filters` without the entries that have a falsy value. */
export function omitEmptyFilters<Filters extends object>(filters: Filters): NonEmptyFilters<Filters> {
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value)) as NonEmptyFilters<Filters>;
}

type PagedOptions<Filters> = {
  input(cursor: string | undefined): NonEmptyFilters<Filters> & { cursor?: string };
  initialPageParam: undefined;
  getNextPageParam(page: { nextCursor: string | null }): string | null;
  placeholderData: typeof keepPreviousData;
};

/** Builds the `infiniteOptions` argument for `filters`. Server and browser share it, so that their query keys match. */
export function buildPagedOptions<Filters extends object>(filters: Filters): PagedOptions<Filters> {
  return {
    input: (cursor) => ({ ...omitEmptyFilters(filters), cursor }),
    initialPageParam: undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
  };
}
