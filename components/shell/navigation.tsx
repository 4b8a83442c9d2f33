"use client";

import { useQuery } from "@tanstack/react-query";
import {
  Activity,
  Bug,
  ChartLine,
  FolderGit2,
  GitPullRequest,
  Inbox,
  KeyRound,
  Lightbulb,
  type LucideIcon,
  ScrollText,
  Settings,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { LinkProgress } from "#/components/ui/link-progress.tsx";

export function Navigation({ isOwner }: { isOwner: boolean }): ReactNode {
  return (
    <nav aria-label="Main" className="space-y-5">
      <NavigationGroup>
        <NavigationItem href="/" icon={Inbox}>
          Inbox <InboxCount />
        </NavigationItem>
        <NavigationItem href="/pulls" icon={GitPullRequest}>
          Pull requests
        </NavigationItem>
        <NavigationItem href="/findings" icon={Bug}>
          Findings
        </NavigationItem>
        <NavigationItem href="/insights" icon={ChartLine}>
          Insights
        </NavigationItem>
      </NavigationGroup>
      <NavigationGroup title="Manage">
        <NavigationItem href="/repositories" secondaryPath="/accounts" icon={FolderGit2}>
          Repositories
        </NavigationItem>
        <NavigationItem href="/lessons" icon={Lightbulb}>
          Lessons
        </NavigationItem>
        <NavigationItem href="/activity" icon={Activity}>
          Activity
        </NavigationItem>
        <NavigationItem href="/audit" icon={ScrollText}>
          Audit log
        </NavigationItem>
      </NavigationGroup>
      <NavigationGroup title="Settings">
        <NavigationItem href="/settings/tokens" icon={KeyRound}>
          Personal tokens
        </NavigationItem>
        {isOwner && (
          <NavigationItem href="/settings/instance" icon={Settings}>
            Instance
          </NavigationItem>
        )}
      </NavigationGroup>
    </nav>
  );
}

function InboxCount(): ReactNode {
  const { data: inboxCounts } = useQuery(useApi().lists.inboxCount.queryOptions());
  return inboxCounts?.all ? (
    <Badge tone="accent" className="ml-auto min-w-5 justify-center">
      {inboxCounts.all}
    </Badge>
  ) : null;
}

function NavigationGroup({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <div>
      {title && <p className="px-2 pb-1.5 text-muted text-xs">{title}</p>}
      <ul aria-label={title} className="space-y-px">
        {children}
      </ul>
    </div>
  );
}

type NavigationItemProps = { href: string; secondaryPath?: string; icon: LucideIcon; children: ReactNode };

function NavigationItem({
  href,
  secondaryPath = href,
  icon: Icon,
  children,
}: NavigationItemProps): ReactNode {
  const path = usePathname();
  const isCurrent = [href, secondaryPath].some(
    (pathPrefix) => path === pathPrefix || path.startsWith(`${pathPrefix}/`),
  );
  return (
    <li>
      <Link
        href={href}
        prefetch={false}
        aria-current={isCurrent ? "page" : undefined}
        className="flex h-10 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-foreground aria-[current]:bg-hover aria-[current]:text-foreground lg:h-7.5"
      >
        <Icon />
        {children}
        <LinkProgress />
      </Link>
    </li>
  );
}
