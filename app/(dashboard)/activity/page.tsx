import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { Activity } from "#/components/activity/activity.tsx";
import {
  getServerQueryClient,
  QueryHydrationBoundary,
  server,
  serverQueries,
} from "#/components/data/server.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { ACTIVITY_PARAMS } from "#/components/lists/params.ts";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata: Metadata = { title: "Activity" };

export default async function ActivityPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const { repositoryId, pullId, withRoutine } = await createLoader(ACTIVITY_PARAMS)(searchParams);
  await Promise.all([
    getServerQueryClient().prefetchInfiniteQuery(
      serverQueries.activity.deliveries.infiniteOptions(
        buildPagedOptions({ repositoryId, pullId, withRoutine }),
      ),
    ),
    server.lists.repositoryNames(),
  ]);
  return (
    <Page>
      <PageHeader
        title="Activity"
        description="What reached Tribunal, and why it did or did not lead to a review."
      />
      <QueryHydrationBoundary>
        <Activity />
      </QueryHydrationBoundary>
    </Page>
  );
}
