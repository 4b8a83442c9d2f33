import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getCurrentViewer, QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { InstanceSettings } from "#/components/setup/instance-settings.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata: Metadata = { title: "Instance" };

export default async function InstancePage(): Promise<ReactNode> {
  if ((await getCurrentViewer())?.isOwner === false) notFound();
  await Promise.all([server.instance.get(), server.trackers.get()]);
  return (
    <Page width="narrow">
      <PageHeader
        title="Instance"
        description="Only you, its owner, see this page. A change takes effect at once, in every worker."
      />
      <QueryHydrationBoundary>
        <InstanceSettings />
      </QueryHydrationBoundary>
    </Page>
  );
}
