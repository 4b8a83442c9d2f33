import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { RepositoryList } from "#/components/repositories/repository-list.tsx";
import { Page } from "#/components/ui/page.tsx";

export const metadata = { title: "Repositories" };

export default async function RepositoriesPage(): Promise<ReactNode> {
  await server.repositories.list();
  return (
    <Page>
      <QueryHydrationBoundary>
        <RepositoryList />
      </QueryHydrationBoundary>
    </Page>
  );
}
