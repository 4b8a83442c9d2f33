import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { GitHubLink } from "#/components/pull/labels.tsx";
import { PostedText } from "#/components/pull/prose.tsx";
import { Actor, Step } from "#/components/pull/steps.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { Tone } from "#/components/ui/tone.ts";
import type { WriteResponse } from "#/lib/server/api/routers/pulls/views/write.ts";
import { collapseDuplicateWrites } from "./entries.ts";

const UNSENT_BADGES: Record<Exclude<WriteResponse["status"], "sent">, [label: string, tone: Tone]> = {
  held: ["Pending approval", "warning"],
  pending: ["Sending", "accent"],
  stale: ["No longer needed", "neutral"],
  rejected: ["Rejected by a user", "neutral"],
  refused: ["Refused by GitHub", "danger"],
};

export function UnsentBadge({ status }: { status: WriteResponse["status"] }): ReactNode {
  return status !== "sent" && <Badge tone={UNSENT_BADGES[status][1]}>{UNSENT_BADGES[status][0]}</Badge>;
}

export function WritesStep({ writes }: { writes: WriteResponse[] }): ReactNode {
  return (
    <Step
      icon={Send}
      heading={
        <>
          <Actor>{formatPlural(writes.length, "write")}</Actor> to GitHub
        </>
      }
      trailingContent={<RelativeTime date={writes.at(-1)?.at ?? ""} />}
    >
      <ul className="-mt-1">
        {collapseDuplicateWrites(writes).map((write) => (
          <WriteItem key={write.id} write={write} />
        ))}
      </ul>
    </Step>
  );
}

function WriteItem({
  write: { title, status, texts, url, error, releasedBy },
}: {
  write: WriteResponse;
}): ReactNode {
  const label = (
    <span className="flex min-w-0 flex-wrap items-center gap-x-2 py-0.5">
      <span className="wrap-anywhere">{title}</span>
      <UnsentBadge status={status} />
      {releasedBy && <span className="text-xs">released by {releasedBy}</span>}
    </span>
  );
  return (
    <li className="flex items-start gap-1 text-muted">
      <div className="min-w-0 flex-1">
        {texts.length > 0 ? (
          <Disclosure summary={label} summaryClassName="hover:text-foreground">
            <Card className="my-1.5 divide-y text-foreground sm:ml-5">
              {[...new Set(texts)].map((text) => (
                <div key={text} className="px-4 py-3">
                  <PostedText>{text}</PostedText>
                </div>
              ))}
            </Card>
          </Disclosure>
        ) : (
          <div className="flex min-h-6 items-center pl-5">{label}</div>
        )}
        {error && <p className="wrap-anywhere pl-5 text-danger text-xs">{error}</p>}
      </div>
      {url && <GitHubLink url={url} targetLabel={`“${title}”`} />}
    </li>
  );
}
