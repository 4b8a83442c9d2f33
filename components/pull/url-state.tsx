"use client";

import { createSerializer, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { pushUrl, useUrlFragment } from "#/components/data/use-url-fragment.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";

const PULL_TABS = ["timeline", "findings", "changes", "responses", "merge"] as const;

export type PullTab = (typeof PULL_TABS)[number];

/** The page state stored in the URL. `finding` is stored in the fragment, the other fields in the query string. */
export type PullUrlState = {
  /** Null if the URL selects no tab. */
  tab: PullTab | null;
  iteration: number | null;
  file: string | null;
  finding: number | null;
};

const PULL_PARAMS = {
  tab: parseAsStringLiteral(PULL_TABS),
  iteration: parseAsInteger,
  file: parseAsString,
};

const serializeParameters = createSerializer(PULL_PARAMS);

export function usePullUrlState(): PullUrlState {
  const [parameters] = useQueryStates(PULL_PARAMS);
  const hash = useUrlFragment();
  const findingNumber = Number(/^#F-(\d+)$/i.exec(hash)?.[1]) || null;
  const tab = findingNumber
    ? "findings"
    : (parameters.tab ?? (parameters.iteration === null ? null : "timeline"));
  return { ...parameters, finding: findingNumber, tab };
}

/** Fields omitted from `urlState` reset to their defaults. No request is sent, because the data is already loaded. */
export function pushUrlState(urlState: Partial<PullUrlState>): void {
  pushUrl(location.pathname + buildHref(urlState));
}

export function PullStateLink({
  urlState,
  ...props
}: ComponentProps<"a"> & { urlState: Partial<PullUrlState> }): ReactNode {
  function handleClick(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    pushUrlState(urlState);
  }
  return <a {...props} href={buildHref(urlState)} onClick={handleClick} />;
}

export function FindingLink({ findingNumber }: { findingNumber: number }): ReactNode {
  return (
    <PullStateLink
      urlState={{ finding: findingNumber }}
      className="whitespace-nowrap font-medium text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent"
    >
      {formatFindingId(findingNumber)}
    </PullStateLink>
  );
}

/** A ref callback for the element that the URL selects. */
export function scrollElementIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function buildHref({ finding: findingNumber, ...parameters }: Partial<PullUrlState>): string {
  return findingNumber ? `#${formatFindingId(findingNumber)}` : serializeParameters(parameters);
}
