import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useDeferredValue, useState } from "react";
import { PullStateLink } from "#/components/pull/url-state.tsx";
import { Card } from "#/components/ui/card.tsx";
import { formatCount } from "#/components/ui/format.ts";
import { SearchInput } from "#/components/ui/input.tsx";
import { SeverityBadge } from "#/components/ui/review-badges.tsx";
import { type ListedFile, listOpenFindings } from "./files.ts";

type Props = { files: ListedFile[]; selectedPath: string | undefined; iteration: number | undefined };

export function FileList({ files, selectedPath, iteration }: Props): ReactNode {
  const [filterText, setFilterText] = useState("");
  const searchTerms = useDeferredValue(filterText).toLowerCase().split(/\s+/);
  const visibleFiles = files.filter(({ path }) =>
    searchTerms.every((term) => path.toLowerCase().includes(term)),
  );
  // The list has one tab stop, so that Tab reaches the diff without visiting every file.
  const tabStopFile = visibleFiles.find(({ path }) => path === selectedPath) ?? visibleFiles[0];
  return (
    <Card className="flex max-h-60 flex-col lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)]">
      <div className="border-b p-2">
        <SearchInput
          label="Filter files"
          value={filterText}
          onChange={({ target }) => setFilterText(target.value)}
        />
      </div>
      <nav aria-label="Files" className="relative overflow-y-auto p-1">
        {visibleFiles.length === 0 && <p className="px-2 py-3 text-muted">No file matches.</p>}
        {visibleFiles.map((file) => {
          const { path, change } = file;
          const slashIndex = path.lastIndexOf("/");
          const openFindings = listOpenFindings(file);
          return (
            <PullStateLink
              key={path}
              urlState={{ tab: "changes", iteration, file: path }}
              ref={path === selectedPath ? scrollListToLink : undefined}
              title={path}
              data-row
              tabIndex={file === tabStopFile ? 0 : -1}
              onKeyDown={handleArrowKey}
              aria-current={path === selectedPath}
              className="flex h-11 items-center gap-2 rounded-md px-2 -outline-offset-2 [content-visibility:auto] hover:bg-subtle aria-[current=true]:bg-hover"
            >
              <span className="min-w-0 flex-1">
                <span className={clsx("block truncate", change?.status === "deleted" && "line-through")}>
                  {path.slice(slashIndex + 1)}
                </span>
                {slashIndex > 0 && (
                  <span className="block truncate text-muted text-xs">{path.slice(0, slashIndex)}</span>
                )}
              </span>
              {openFindings[0] && <SeverityBadge severity={openFindings[0].severity} />}
              {change?.read ? (
                <LineCounts {...change} />
              ) : (
                <span className="text-muted text-xs">{change ? "not read" : "unchanged"}</span>
              )}
            </PullStateLink>
          );
        })}
      </nav>
    </Card>
  );
}

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {additions > 0 && <span className="text-success">+{formatCount(additions)}</span>}
      {deletions > 0 && <span className="text-danger">−{formatCount(deletions)}</span>}
    </span>
  );
}

function handleArrowKey(event: KeyboardEvent<HTMLElement>): void {
  const { nextElementSibling, previousElementSibling } = event.currentTarget;
  const sibling = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
  if (!(sibling instanceof HTMLElement)) return;
  event.preventDefault();
  sibling.focus();
}

/** Scrolls the list until `link` is visible. `scrollIntoView` would also scroll the page. */
function scrollListToLink(link: HTMLAnchorElement | null): void {
  const listElement = link?.parentElement;
  if (!link || !listElement) return;
  const minScrollTop = link.offsetTop + link.offsetHeight - listElement.clientHeight;
  listElement.scrollTop = Math.min(Math.max(listElement.scrollTop, minScrollTop), link.offsetTop);
}
