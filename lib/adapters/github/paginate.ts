import type { ApiResponse } from "./api.ts";

/** A null item is filtered out but counts towards the page size. `totalCount` lets pages load concurrently. */
type ParsedPage<Item> = { items: (Item | null)[]; totalCount?: number };
export type CachedPage = ParsedPage<unknown> & { etag: string | undefined };
export type PageParameters = { per_page: number; page: number; headers: { "if-none-match"?: string } };

type PageCache = { get(key: string): CachedPage | undefined; set(key: string, page: CachedPage): unknown };

const PAGE_SIZE = 100;

/**
 * Requests each page with its cached ETag, because a 304 response does not count against the rate limit.
 * `key` must identify the route and its parameters within `cache`.
 */
export async function listAllPages<Data, Item>(
  cache: PageCache,
  key: string,
  fetchPage: (parameters: PageParameters) => Promise<ApiResponse<Data>>,
  parsePage: (data: Data) => ParsedPage<Item>,
): Promise<Item[]> {
  async function readPage(pageNumber: number): Promise<ParsedPage<Item>> {
    const pageKey = `${key} ${pageNumber}`;
    const cachedPage = cache.get(pageKey);
    const headers = cachedPage?.etag ? { "if-none-match": cachedPage.etag } : {};
    const response = await fetchPage({ per_page: PAGE_SIZE, page: pageNumber, headers });
    if (response.status === 304 && cachedPage) return cachedPage as ParsedPage<Item>;
    const parsedPage = parsePage(response.data);
    cache.set(pageKey, { ...parsedPage, etag: response.headers.etag });
    return parsedPage;
  }

  const firstPage = await readPage(1);
  const pages = [firstPage];
  if (firstPage.totalCount === undefined) {
    while (pages.at(-1)?.items.length === PAGE_SIZE) pages.push(await readPage(pages.length + 1));
  } else {
    const remainingPageCount = Math.ceil(firstPage.totalCount / PAGE_SIZE) - 1;
    pages.push(
      ...(await Promise.all(Array.from({ length: remainingPageCount }, (_, index) => readPage(index + 2)))),
    );
  }
  return pages.flatMap(({ items }) => items.filter((item) => item !== null));
}
