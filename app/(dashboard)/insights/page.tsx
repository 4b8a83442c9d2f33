import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { Insights } from "#/components/insights/insights.tsx";
import { buildInsightsInput, loadInsightsParams } from "#/components/insights/params.ts";

export const metadata: Metadata = { title: "Insights" };

export default async function InsightsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  await server.insights.get(buildInsightsInput(await loadInsightsParams(searchParams)));
  return (
    <QueryHydrationBoundary>
      <Insights />
    </QueryHydrationBoundary>
  );
}
