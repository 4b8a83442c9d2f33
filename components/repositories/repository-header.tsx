"use client";

import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { getButtonClass, LinkButton } from "#/components/ui/button.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { LinkTabs } from "#/components/ui/tabs.tsx";
import { StatusBadge } from "./status.tsx";
import { useRepository } from "./use-repository.ts";

export function RepositoryHeader({ repositoryId }: { repositoryId: number }): ReactNode {
  const repository = useRepository(repositoryId).data;
  if (!repository) return null;
  const { owner, name, status, url } = repository;
  const basePath = `/repositories/${repositoryId}`;
  return (
    <div className="space-y-3">
      <PageHeader
        breadcrumbs={[{ label: "Repositories", href: "/repositories" }]}
        title={
          <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
            {owner}/{name}{" "}
            <span className="flex tracking-normal">
              <StatusBadge status={status} />
            </span>
          </span>
        }
        actions={
          <>
            <LinkButton href={`/pulls?repositoryId=${repositoryId}`}>Pull requests</LinkButton>
            <a href={url} className={getButtonClass({})}>
              GitHub
              <ArrowUpRight className="size-3.5 text-muted" />
            </a>
          </>
        }
      />
      <LinkTabs
        label="Repository"
        tabs={[
          { href: basePath, label: "Overview" },
          { href: `${basePath}/policy`, label: "Policy" },
        ]}
      />
    </div>
  );
}
