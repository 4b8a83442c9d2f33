"use client";

import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { pushUrl } from "#/components/data/use-url-fragment.ts";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { type EditorPanel, listPanelLinks } from "./panels.ts";
import type { PolicyDraft } from "./use-draft.ts";
import { listInvalidKeys } from "./use-draft.ts";
import type { PolicyScope } from "./use-policy-calls.ts";

export function PanelNavigation({
  scope,
  currentPanel,
  draft,
}: {
  scope: PolicyScope;
  currentPanel: EditorPanel;
  draft: PolicyDraft;
}): ReactNode {
  return (
    <nav
      aria-label="Sections"
      className="top-8 flex flex-wrap self-start max-xl:gap-1.5 xl:sticky xl:-ml-2 xl:flex-col"
    >
      {listPanelLinks(scope.kind).map(({ panel, anchor, title }) => {
        const isInvalid = listInvalidKeys(draft).some((key) => DESCRIPTOR_BY_KEY[key].section === panel);
        const isChanged = draft.changedKeys.some((key) => DESCRIPTOR_BY_KEY[key].section === panel);
        return (
          <AnchorLink
            key={panel}
            anchor={anchor}
            aria-current={panel === currentPanel}
            className="relative flex items-center justify-between gap-1.5 rounded-md px-2 py-1.5 text-muted hover:bg-hover hover:text-foreground aria-[current=true]:bg-hover aria-[current=true]:text-foreground max-xl:border max-xl:py-1 max-xl:text-xs"
          >
            {title}
            {(isInvalid || isChanged) && (
              <span
                role="img"
                aria-label={isInvalid ? "has an error" : "has unsaved changes"}
                className={clsx(
                  "size-2 shrink-0 rounded-full max-xl:absolute max-xl:-top-0.5 max-xl:-right-0.5",
                  isInvalid ? "bg-danger" : "bg-warning",
                )}
              />
            )}
          </AnchorLink>
        );
      })}
    </nav>
  );
}

/** Selects the panel that contains `anchor`. */
export function AnchorLink({ anchor, ...props }: ComponentProps<"a"> & { anchor: string }): ReactNode {
  return (
    <a
      {...props}
      href={`#${anchor}`}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        pushUrl(`#${anchor}`);
        // If the anchor is in another panel, it is not rendered yet, and the editor scrolls after the switch.
        scrollToAnchor(anchor);
      }}
    />
  );
}

export function scrollToAnchor(anchor: string): void {
  const element = document.getElementById(anchor);
  const topOffsetPx = element?.getBoundingClientRect().top ?? 0;
  // The save bar can cover the bottom of the viewport.
  if (topOffsetPx < 0 || topOffsetPx > innerHeight * 0.6) element?.scrollIntoView();
}
