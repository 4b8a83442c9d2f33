import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { AuditLog } from "#/components/activity/audit-log.tsx";
import {
  getServerQueryClient,
  QueryHydrationBoundary,
  server,
  serverQueries,
} from "#/components/data/server.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { AUDIT_PARAMS } from "#/components/lists/params.ts";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditLogPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const filters = await createLoader(AUDIT_PARAMS)(searchParams);
  await Promise.all([
    getServerQueryClient().prefetchInfiniteQuery(
      serverQueries.activity.audit.infiniteOptions(buildPagedOptions(filters)),
    ),
    server.lists.repositoryNames(),
  ]);
  return (
    <Page>
      <PageHeader title="Audit log" description="What people told Tribunal to do, here or on GitHub." />
      <QueryHydrationBoundary>
        <AuditLog />
      </QueryHydrationBoundary>
    </Page>
  );
}
