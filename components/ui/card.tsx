import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function Card({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div {...props} className={clsx("min-w-0 rounded-lg border bg-surface", className)} />;
}

type SettingsCardProps = {
  id?: string;
  title: ReactNode;
  description?: ReactNode;
  /** The footer content, usually the save button. */
  footer?: ReactNode;
  children?: ReactNode;
};

export function SettingsCard({ id, title, description, footer, children }: SettingsCardProps): ReactNode {
  return (
    <Card id={id} className="scroll-mt-16">
      <div className="space-y-4 p-4 sm:p-5">
        <div className="space-y-0.5">
          <h2 className="font-semibold text-base">{title}</h2>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {children}
      </div>
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 rounded-b-lg border-t bg-subtle px-4 py-2.5 sm:px-5">
          {footer}
        </div>
      )}
    </Card>
  );
}
