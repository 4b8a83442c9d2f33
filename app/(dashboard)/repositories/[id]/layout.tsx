import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { RepositoryHeader } from "#/components/repositories/repository-header.tsx";
import { Page } from "#/components/ui/page.tsx";

type Props = { params: Promise<{ id: string }>; children: ReactNode };

export default async function RepositoryLayout({ params, children }: Props): Promise<ReactNode> {
  const { id } = await server.repositories.get({ repositoryId: Number((await params).id) });
  return (
    <Page>
      <QueryHydrationBoundary>
        <RepositoryHeader repositoryId={id} />
        {children}
      </QueryHydrationBoundary>
    </Page>
  );
}
