"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Page } from "#/components/ui/page.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { Tabs } from "#/components/ui/tabs.tsx";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { ChangesTab } from "./diff/changes.tsx";
import { Findings } from "./findings/findings.tsx";
import { PullHeader } from "./header.tsx";
import { MergeConditions } from "./merge-conditions.tsx";
import { PullNotices } from "./notices.tsx";
import { Responses } from "./responses/responses.tsx";
import { ReviewStatusCard } from "./review-status-card.tsx";
import { hasFinishedFindings } from "./selectors.ts";
import { Timeline } from "./timeline/timeline.tsx";
import { type PullTab, pushUrlState, usePullUrlState } from "./url-state.tsx";

const PANEL_BY_TAB: Record<PullTab, (props: { pull: PullResponse }) => ReactNode> = {
  timeline: Timeline,
  findings: Findings,
  changes: ChangesTab,
  responses: Responses,
  merge: MergeConditions,
};

export function PullPage({ pullId }: { pullId: number }): ReactNode {
  const query = useQuery(useApi().pulls.get.queryOptions({ input: { pullId } }));
  return (
    <Page width="wide">
      <QueryBoundary query={query}>
        {(pull) => (
          <>
            <PullHeader pull={pull} />
            <div className="space-y-3">
              <ReviewStatusCard pull={pull} />
              <PullNotices pull={pull} />
            </div>
            <PullTabs key={pull.id} pull={pull} />
          </>
        )}
      </QueryBoundary>
    </Page>
  );
}

function PullTabs({ pull }: { pull: PullResponse }): ReactNode {
  // Computed once, so that the tab does not change when a review ends while the page is open.
  const [initialTab] = useState<PullTab>(hasFinishedFindings(pull) ? "findings" : "timeline");
  const tab = usePullUrlState().tab ?? initialTab;
  const Panel = PANEL_BY_TAB[tab];
  return (
    <Tabs
      label="Pull request"
      value={tab}
      onChange={(tab) => pushUrlState({ tab })}
      tabs={listTabs(pull, tab)}
    >
      <Panel pull={pull} />
    </Tabs>
  );
}

function listTabs(
  { findings, responses }: PullResponse,
  selectedTab: PullTab,
): { value: PullTab; label: string; count?: number }[] {
  const commentCount = responses.flatMap(({ comments }) => comments).length;
  const tabs = [
    { value: "timeline", label: "Timeline" },
    { value: "findings", label: "Findings", count: findings.length || undefined },
    { value: "changes", label: "Changes" },
    { value: "responses", label: "Responses", count: commentCount },
    { value: "merge", label: "Merge" },
  ] as const;
  return tabs.filter(({ value }) => value !== "responses" || commentCount > 0 || value === selectedTab);
}
