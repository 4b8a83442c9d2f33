import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { Spinner } from "./spinner.tsx";
import { Tooltip } from "./tooltip.tsx";

const CLASS_BY_VARIANT = {
  primary: "bg-primary text-white shadow-control hover:brightness-110",
  secondary: "border border-border-strong bg-surface text-foreground shadow-control hover:bg-subtle",
  ghost: "text-muted hover:bg-hover hover:text-foreground aria-expanded:bg-hover",
  danger: "border border-danger/30 bg-surface text-danger shadow-control hover:bg-danger-soft",
};

const CLASS_BY_SIZE = {
  sm: "h-7 px-2.5 text-xs [&_svg]:size-3.5",
  md: "h-8 px-3 text-sm",
  lg: "h-10 px-4 text-sm",
  icon: "size-7",
};

type ButtonStyle = {
  variant?: keyof typeof CLASS_BY_VARIANT;
  size?: keyof typeof CLASS_BY_SIZE;
  className?: string;
};

export function getButtonClass({ variant = "secondary", size = "md", className }: ButtonStyle): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium motion-safe:transition-colors disabled:pointer-events-none disabled:opacity-50",
    CLASS_BY_VARIANT[variant],
    CLASS_BY_SIZE[size],
    className,
  );
}

/** A button that starts a request must set `isPending`, which also makes it ignore the second click of a double click. */
export type ButtonProps = ComponentProps<"button"> & ButtonStyle & { isPending?: boolean };

export function Button({ variant, size, className, isPending, children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...props}
      {...(isPending !== undefined && { "data-ignores-double-click": true })}
      disabled={props.disabled || isPending}
      className={getButtonClass({ variant, size, className })}
    >
      {isPending && <Spinner />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string }): ReactNode {
  return (
    <Tooltip content={label}>
      <Button variant="ghost" size="icon" aria-label={label} {...props} />
    </Tooltip>
  );
}

export function LinkButton({
  variant,
  size,
  className,
  ...props
}: ComponentProps<typeof Link> & ButtonStyle): ReactNode {
  return <Link prefetch={false} {...props} className={getButtonClass({ variant, size, className })} />;
}
