import clsx from "clsx";
import { FileCode, Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FindingActions } from "#/components/actions/finding-actions.tsx";
import { InlineCodeText, toSentenceCase } from "#/components/pull/labels.tsx";
import { canActOnPull } from "#/components/pull/selectors.ts";
import { PullStateLink, scrollElementIntoView } from "#/components/pull/url-state.tsx";
import { getButtonClass } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { SeverityBadge } from "#/components/ui/review-badges.tsx";
import { describeLocation, formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { FindingHistory } from "./finding-history.tsx";
import { StatusBadge } from "./status.tsx";

type Props = {
  pull: PullResponse;
  finding: FindingResponse;
  defaultOpen: boolean;
  isSelected?: boolean;
  isInDiff?: boolean;
};

const GHOST_LINK_CLASS = getButtonClass({ variant: "ghost", size: "sm" });

export function FindingCard({ pull, finding, defaultOpen, isSelected = false, isInDiff }: Props): ReactNode {
  const { number, severity, title, category, location, locatedAt } = finding;
  const [toggleState, setToggleState] = useState<{ isOpen: boolean; wasSelected: boolean } | null>(null);
  // Navigating to the finding opens it, even if the user collapsed it earlier.
  const isOpen =
    toggleState && (toggleState.wasSelected || !isSelected) ? toggleState.isOpen : isSelected || defaultOpen;
  const iteration =
    locatedAt === pull.head ? null : pull.iterations.findLast(({ head }) => head === locatedAt)?.number;
  return (
    <Card
      id={formatFindingId(number)}
      ref={isSelected ? scrollElementIntoView : undefined}
      className={clsx("scroll-my-16", isSelected && "border-accent ring-2 ring-accent/20")}
    >
      <Disclosure
        isRow={!isInDiff}
        open={isOpen}
        onOpenChange={(isOpen) => setToggleState({ isOpen, wasSelected: isSelected })}
        summaryClassName="rounded-lg px-3 py-2.5"
        summary={
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
            <SeverityBadge severity={severity} />
            <span className="text-muted tabular-nums">{formatFindingId(number)}</span>
            <span className="wrap-anywhere min-w-0 flex-1 font-medium max-sm:order-last max-sm:basis-full">
              <InlineCodeText>{title}</InlineCodeText>
            </span>
            {!isInDiff && (
              <span className="max-w-80 truncate font-mono text-muted text-xs max-md:hidden">
                {describeLocation(location)}
              </span>
            )}
            <StatusBadge finding={finding} />
          </span>
        }
      >
        <div className="border-t p-3 sm:p-4">
          <FindingHistory finding={finding} />
        </div>
        <div className="flex flex-wrap items-center gap-1 rounded-b-lg border-t bg-subtle px-3 py-2">
          <span className="mr-auto pr-2 text-muted text-xs sm:pl-1">
            {toSentenceCase(category)}, raised in iteration {finding.iteration}
          </span>
          <PullStateLink urlState={{ finding: number }} className={GHOST_LINK_CLASS}>
            <Link2 />
            Link
          </PullStateLink>
          {!isInDiff && (
            <PullStateLink
              urlState={{ tab: "changes", iteration, file: location.path }}
              className={GHOST_LINK_CLASS}
            >
              <FileCode />
              Show the code
            </PullStateLink>
          )}
          {canActOnPull(pull) && <FindingActions pull={pull} finding={finding} />}
        </div>
      </Disclosure>
    </Card>
  );
}
