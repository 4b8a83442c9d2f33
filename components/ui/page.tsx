import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

const CLASS_BY_WIDTH = { narrow: "max-w-3xl", normal: "max-w-6xl", wide: "max-w-[100rem]" };

export function Page({
  width = "normal",
  children,
}: {
  width?: keyof typeof CLASS_BY_WIDTH;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={clsx("mx-auto w-full space-y-6 px-4 py-6 sm:px-8 sm:py-8", CLASS_BY_WIDTH[width])}>
      {children}
    </div>
  );
}

type HeadingProps = { title: ReactNode; description?: ReactNode; actions?: ReactNode };

/** `breadcrumbs` lists the ancestor pages. */
export function PageHeader({
  breadcrumbs,
  title,
  description,
  actions,
}: HeadingProps & { breadcrumbs?: Breadcrumb[] }): ReactNode {
  return (
    <header className="space-y-2">
      {breadcrumbs && <Breadcrumbs breadcrumbs={breadcrumbs} />}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64 space-y-1">
          <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

export function Section({
  id,
  title,
  description,
  actions,
  children,
}: HeadingProps & { id?: string; children: ReactNode }): ReactNode {
  return (
    <section id={id} className="min-w-0 scroll-mt-16 space-y-2.5">
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
        <div className="min-w-0">
          <h2 className="flex items-center gap-2 font-semibold">{title}</h2>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

type Breadcrumb = { label: string; href: string };

function Breadcrumbs({ breadcrumbs }: { breadcrumbs: Breadcrumb[] }): ReactNode {
  return (
    <nav aria-label="Breadcrumb" className="flex items-center gap-1 text-muted text-xs">
      {breadcrumbs.map(({ label, href }) => (
        <span key={href} className="group flex min-w-0 items-center gap-1">
          <Link href={href} prefetch={false} className="truncate py-1 hover:text-foreground">
            {label}
          </Link>
          <ChevronRight className="size-3 text-faint group-last:hidden" />
        </span>
      ))}
    </nav>
  );
}
