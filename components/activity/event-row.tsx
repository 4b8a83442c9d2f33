import type { ComponentType, ReactNode } from "react";
import { ListRow, RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { TEXT_CLASS_BY_TONE, type Tone } from "#/components/ui/tone.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type EventScope = Pick<ApiOutputs["activity"]["jobs"]["items"][number], "repository" | "pull">;

export type StatusIndicator = { label: string; tone: Tone; Icon: ComponentType<{ className?: string }> };

type EventRowProps = {
  indicator: StatusIndicator;
  title: ReactNode;
  href: string | null;
  /** The metadata line below `title`. */
  metadata: ReactNode;
  timeLabel: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
};

/** A row of an activity log or the audit log. */
export function EventRow({
  indicator: { label, tone, Icon },
  title,
  href,
  metadata,
  timeLabel,
  action,
  children,
}: EventRowProps): ReactNode {
  return (
    <ListRow className="items-start!">
      <span role="img" aria-label={label} className="mt-0.5">
        <Icon className={`size-4! ${TEXT_CLASS_BY_TONE[tone]}`} />
      </span>
      <div className="min-w-0 flex-1 space-y-0.5">
        <p className="wrap-anywhere">
          {href ? (
            <RowLink href={href} className="font-normal!">
              {title}
            </RowLink>
          ) : (
            title
          )}
        </p>
        <RowMetadata>{metadata}</RowMetadata>
        {children}
      </div>
      <div className="flex shrink-0 items-end gap-x-3 gap-y-1 max-sm:flex-col sm:flex-row-reverse sm:items-center sm:self-center">
        <span className="text-right text-muted text-xs/5 sm:min-w-18">{timeLabel}</span>
        {action}
      </div>
    </ListRow>
  );
}

export function EventScopeName({ repository, pull }: EventScope): ReactNode {
  if (!repository) return null;
  return (
    <span className="max-w-full truncate sm:max-w-md">
      {repository.owner}/{repository.name}
      {pull && ` #${pull.number}`}
      {pull?.title && ` · ${pull.title}`}
    </span>
  );
}

export function getEventHref({ repository, pull }: EventScope): string | null {
  if (pull) return `/pulls/${pull.id}`;
  return repository && `/repositories/${repository.id}`;
}

export function ErrorText({ children }: { children: string | null }): ReactNode {
  return children && <p className="wrap-anywhere pt-1 font-mono text-danger text-xs">{children}</p>;
}
