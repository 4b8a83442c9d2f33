import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { PullPage } from "#/components/pull/pull-page.tsx";

type Props = { params: Promise<{ id: string }> };

const loadPull = cache((id: string) => server.pulls.get({ pullId: Number(id) }));

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { title, number, repository } = await loadPull((await params).id);
  return { title: `${title ?? "Pull request"} · ${repository.name}#${number}` };
}

export default async function PullRequestPage({ params }: Props): Promise<ReactNode> {
  const { id } = await loadPull((await params).id);
  return (
    <QueryHydrationBoundary>
      <PullPage pullId={id} />
    </QueryHydrationBoundary>
  );
}
