import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { EnvironmentBadge } from "./credential-fields.tsx";

export type StepProps = {
  title: string;
  /** The description shown until the step is complete. */
  description: string;
  /** The step's result. A truthy value marks the step as complete. */
  outcome: ReactNode;
  isFromEnvironment?: boolean;
  action?: ReactNode;
  children: ReactNode;
};

export function Step({
  number,
  isCurrent,
  title,
  description,
  outcome,
  isFromEnvironment,
  action,
  children,
}: StepProps & { number: number; isCurrent: boolean }): ReactNode {
  const isDone = Boolean(outcome) && !isCurrent;
  return (
    <li
      aria-current={isCurrent ? "step" : undefined}
      className="grid grid-cols-[auto_1fr] gap-x-3 p-4 sm:p-5"
    >
      <span
        className={clsx(
          "grid size-6 place-items-center rounded-full font-medium text-xs",
          isDone && "bg-success-soft text-success",
          isCurrent && "bg-primary text-white",
          !isDone && !isCurrent && "border text-muted",
        )}
      >
        {isDone ? <Check role="img" aria-label="Done" className="size-3.5" /> : number}
      </span>
      <div className="min-w-0">
        <div className="flex min-h-6 flex-wrap items-center gap-x-2">
          <h2 className="font-semibold text-base">{title}</h2>
          {isDone && isFromEnvironment && <EnvironmentBadge />}
          {isDone && action && <div className="-my-1 ml-auto">{action}</div>}
        </div>
        <p className="wrap-anywhere text-muted">{isDone ? outcome : description}</p>
      </div>
      {isCurrent && (
        <div className="col-span-2 mt-4 min-w-0 space-y-4 sm:col-span-1 sm:col-start-2">{children}</div>
      )}
    </li>
  );
}
