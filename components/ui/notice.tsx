import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { BACKGROUND_CLASS_BY_TONE, TEXT_CLASS_BY_TONE } from "./tone.ts";

const ICON_BY_TONE = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

type NoticeProps = {
  tone?: keyof typeof ICON_BY_TONE;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
};

export function Notice({ tone = "neutral", title, action, children }: NoticeProps): ReactNode {
  const Icon = ICON_BY_TONE[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-current/15 px-3.5 py-2.5 text-left",
        tone === "neutral" ? "bg-subtle" : BACKGROUND_CLASS_BY_TONE[tone],
        TEXT_CLASS_BY_TONE[tone],
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className="mt-0.5" />
        <div className="wrap-anywhere min-w-0 text-foreground">
          {title && <p className="font-semibold">{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}
