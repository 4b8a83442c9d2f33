import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { getServerQueryClient, QueryHydrationBoundary, serverQueries } from "#/components/data/server.tsx";
import { Inbox } from "#/components/inbox/inbox.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { INBOX_PARAMS } from "#/components/lists/params.ts";
import { Page } from "#/components/ui/page.tsx";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const filters = await createLoader(INBOX_PARAMS)(searchParams);
  await getServerQueryClient().prefetchInfiniteQuery(
    serverQueries.lists.inbox.infiniteOptions(buildPagedOptions(filters)),
  );
  return (
    <Page>
      <QueryHydrationBoundary>
        <Inbox />
      </QueryHydrationBoundary>
    </Page>
  );
}
