import clsx from "clsx";
import type { ReactNode } from "react";

const CLASS_BY_SIZE = { sm: "size-4.5 text-[0.625rem]", md: "size-6 text-xs" };

/**
 * Shows the initial of `login`, to avoid image requests to other hosts. The initial is CSS content, so copied text
 * excludes it.
 */
export function Avatar({
  login,
  size = "sm",
}: {
  login: string;
  size?: keyof typeof CLASS_BY_SIZE;
}): ReactNode {
  return (
    <span
      aria-hidden
      data-initial={login.slice(0, 1)}
      className={clsx(
        "inline-grid shrink-0 place-items-center rounded-full border border-border-strong bg-hover font-semibold text-muted uppercase leading-none before:content-[attr(data-initial)]",
        CLASS_BY_SIZE[size],
      )}
    />
  );
}

export function UserLabel({ login }: { login: string }): ReactNode {
  return (
    <span className="inline-flex min-w-0 max-w-full items-center gap-1.5 align-bottom">
      <Avatar login={login} />
      <span className="truncate">{login}</span>
    </span>
  );
}
