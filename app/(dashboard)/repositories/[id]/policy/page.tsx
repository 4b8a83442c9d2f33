import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { PolicyEditor } from "#/components/policy/policy-editor.tsx";

export const metadata = { title: "Repository policy" };

export default async function RepositoryPolicyPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const id = Number((await params).id);
  await server.policy.repository.get({ repositoryId: id });
  return (
    <QueryHydrationBoundary>
      <PolicyEditor scope={{ kind: "repository", id }} />
    </QueryHydrationBoundary>
  );
}
