import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { FindingCard } from "#/components/pull/findings/finding-card.tsx";
import { GitHubLink, toSentenceCase } from "#/components/pull/labels.tsx";
import { pushUrlState } from "#/components/pull/url-state.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { IconButton } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import type { LineResponse } from "#/lib/server/api/routers/pulls/code/hunks.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { CodePlaceholder } from "./code-placeholder.tsx";
import { findAnchorLine, isLineInLocation, type ListedFile } from "./files.ts";
import { Hunks } from "./hunks.tsx";

type Props = {
  pull: PullResponse;
  revision: { head: string; iteration: number | undefined };
  file: ListedFile;
  adjacentFiles: [previous: ListedFile | undefined, next: ListedFile | undefined];
};

export function FilePane({ pull, revision: { head, iteration }, file, adjacentFiles }: Props): ReactNode {
  const { path, change, findings } = file;
  const { queryKey, ...options } = useApi().pulls.diff.queryOptions({
    input: { pullId: pull.id, iteration, path },
  });
  const query = useQuery({
    ...options,
    // The query key includes every dependency of the response, so live updates need no refetch from git.
    queryKey: [...queryKey, head, pull.baseRef, findings.map(({ location }) => location)],
    staleTime: "static",
    retry: false,
  });
  const diff = query.data;
  const anchorLineByFinding = new Map(
    findings.map((finding) => [finding, diff && findAnchorLine(diff.hunks, finding.location)]),
  );
  const renderLineFindings = (line: LineResponse | undefined): ReactNode => (
    <LineFindings
      pull={pull}
      isOnlyFinding={findings.length === 1}
      findings={findings.filter((finding) => anchorLineByFinding.get(finding) === line)}
    />
  );
  const renderNavigationButton = (
    label: string,
    targetFile: ListedFile | undefined,
    icon: ReactNode,
  ): ReactNode => (
    <IconButton
      label={label}
      disabled={!targetFile}
      onClick={() => pushUrlState({ tab: "changes", iteration, file: targetFile?.path })}
    >
      {icon}
    </IconButton>
  );
  return (
    <Card className="overflow-clip">
      <div className="flex items-center gap-2 border-b bg-subtle py-1.5 pr-2 pl-4">
        <h2 className="wrap-anywhere min-w-0 font-medium font-mono text-xs">
          {change?.oldPath && <span className="text-muted">{change.oldPath} → </span>}
          {path}
        </h2>
        {change?.status !== "modified" && (
          <Badge>{change ? toSentenceCase(change.status) : "Not changed"}</Badge>
        )}
        <div className="ml-auto flex items-center">
          {renderNavigationButton("Previous file", adjacentFiles[0], <ChevronUp />)}
          {renderNavigationButton("Next file", adjacentFiles[1], <ChevronDown />)}
          <GitHubLink url={`${pull.url}/files`} targetLabel="the changes" />
        </div>
      </div>
      {diff && (diff.note || diff.hunks.length === 0) && (
        <p className="px-4 py-3 text-muted">{diff.note ?? "No line of it changes."}</p>
      )}
      {!query.isPending && renderLineFindings(undefined)}
      {diff ? (
        <Hunks
          path={path}
          diff={diff}
          isMarked={(line) => findings.some(({ location }) => isLineInLocation(location, line))}
          renderBelowLine={renderLineFindings}
        />
      ) : (
        <CodePlaceholder query={query} />
      )}
    </Card>
  );
}

type FindingsProps = { pull: PullResponse; findings: FindingResponse[]; isOnlyFinding: boolean };

function LineFindings({ pull, findings, isOnlyFinding }: FindingsProps): ReactNode {
  if (findings.length === 0) return null;
  return (
    <div className="space-y-2 border-y bg-subtle p-2 sm:p-3">
      {findings.map((finding) => (
        <FindingCard
          key={finding.number}
          pull={pull}
          finding={finding}
          defaultOpen={isOnlyFinding && finding.status === "open"}
          isInDiff
        />
      ))}
    </div>
  );
}
