import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import {
  getServerQueryClient,
  QueryHydrationBoundary,
  server,
  serverQueries,
} from "#/components/data/server.tsx";
import { Findings } from "#/components/findings/findings.tsx";
import { FINDINGS_PAGE_SIZE, FINDINGS_PARAMS } from "#/components/findings/params.ts";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";

export const metadata: Metadata = { title: "Findings" };

export default async function FindingsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const filters = await createLoader(FINDINGS_PARAMS)(searchParams);
  await Promise.all([
    getServerQueryClient().prefetchInfiniteQuery(
      serverQueries.findings.list.infiniteOptions(
        buildPagedOptions({ ...filters, limit: FINDINGS_PAGE_SIZE }),
      ),
    ),
    server.lists.repositoryNames(),
  ]);
  return (
    <QueryHydrationBoundary>
      <Findings />
    </QueryHydrationBoundary>
  );
}
