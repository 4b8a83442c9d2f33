import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import {
  getServerQueryClient,
  QueryHydrationBoundary,
  server,
  serverQueries,
} from "#/components/data/server.tsx";
import { PullRequestList } from "#/components/history/history.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { HISTORY_PARAMS } from "#/components/lists/params.ts";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata: Metadata = { title: "Pull requests" };

export default async function HistoryPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const filters = await createLoader(HISTORY_PARAMS)(searchParams);
  await Promise.all([
    getServerQueryClient().prefetchInfiniteQuery(
      serverQueries.lists.pulls.infiniteOptions(buildPagedOptions(filters)),
    ),
    server.lists.repositoryNames(),
  ]);
  return (
    <Page>
      <PageHeader title="Pull requests" description="Every pull request, with its review status." />
      <QueryHydrationBoundary>
        <PullRequestList />
      </QueryHydrationBoundary>
    </Page>
  );
}
