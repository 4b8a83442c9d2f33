import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { RepositoryOverview } from "#/components/repositories/overview.tsx";

export const metadata = { title: "Repository" };

export default async function RepositoryPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const repositoryId = Number((await params).id);
  await server.repositories.trial.get({ repositoryId });
  return (
    <QueryHydrationBoundary>
      <RepositoryOverview repositoryId={repositoryId} />
    </QueryHydrationBoundary>
  );
}
