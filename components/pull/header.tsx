import { ArrowUpRight, ChevronDown, Download, FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { UserLabel } from "#/components/ui/avatar.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Button, getButtonClass } from "#/components/ui/button.tsx";
import { Menu, MenuItem } from "#/components/ui/menu.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { PullStateBadge } from "#/components/ui/review-badges.tsx";
import { Code, Sha } from "#/components/ui/text.tsx";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { InlineCodeText } from "./labels.tsx";

const REPORT_FORMAT_LABELS = { md: "Markdown", json: "JSON", sarif: "SARIF" };

export function PullHeader({ pull }: { pull: PullResponse }): ReactNode {
  const { repository, title, number, author, head, baseRef, trialId, iterations } = pull;
  const hasReport = iterations.some(({ verdict }) => verdict !== null);
  return (
    <PageHeader
      breadcrumbs={[
        { label: "Pull requests", href: "/pulls" },
        { label: `${repository.owner}/${repository.name}`, href: `/repositories/${repository.id}` },
      ]}
      title={
        <>
          <InlineCodeText>{title ?? "Pull request"}</InlineCodeText>{" "}
          <span className="font-normal text-muted">#{number}</span>
        </>
      }
      description={
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pt-0.5">
          {trialId === null ? (
            <PullStateBadge {...pull} />
          ) : (
            <Badge tone="accent">
              <FlaskConical />
              Trial: nothing was posted
            </Badge>
          )}
          {author && <UserLabel login={author} />}
          {head && (
            <span>
              <Sha sha={head} /> into <Code>{baseRef}</Code>
            </span>
          )}
        </div>
      }
      actions={
        <>
          {hasReport && <ReportMenu pullId={pull.id} />}
          <a href={pull.url} target="_blank" rel="noreferrer" className={getButtonClass({})}>
            GitHub
            <ArrowUpRight className="size-3.5 text-muted" />
          </a>
        </>
      }
    />
  );
}

function ReportMenu({ pullId }: { pullId: number }): ReactNode {
  return (
    <Menu
      trigger={
        <Button>
          Report
          <ChevronDown className="size-3.5 text-muted" />
        </Button>
      }
    >
      {Object.entries(REPORT_FORMAT_LABELS).map(([format, label]) => (
        <MenuItem key={format} asChild>
          <a href={`/api/v1/pulls/${pullId}/report?format=${format}`} download>
            <Download />
            {label}
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
