"use client";

import clsx from "clsx";
import { createContext, type ReactNode, use, useId } from "react";
import { useFieldError } from "#/components/forms/field-issues.tsx";

type ControlProps = { id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean };

export const ControlContext = createContext<ControlProps>({});

/** Returns the attributes that link a control to the label, hint and error of its `Field`. */
export const useControl = (): ControlProps => use(ControlContext);

type FieldProps = {
  label: ReactNode;
  hint?: ReactNode;
  /** The path of the value in the request, such as `action.reason`. The field shows the issues at that path. */
  name?: string;
  /** The items of a list value, so that an issue can quote its item. */
  listItems?: readonly string[];
  /** An error message that takes precedence over a validation issue. */
  error?: ReactNode;
  /** Content rendered after `label`, such as a badge. */
  labelSuffix?: ReactNode;
  /** Puts the label on the left and the control on the right, as for a switch. */
  isInline?: boolean;
  className?: string;
  children: ReactNode;
};

export function Field({
  label,
  hint,
  name,
  listItems,
  error: ownError,
  labelSuffix,
  isInline,
  className,
  children,
}: FieldProps): ReactNode {
  const issueMessage = useFieldError(name, listItems);
  const error = ownError || issueMessage;
  const id = useId();
  const controlProps = { id, "aria-describedby": `${id}-hint ${id}-error`, "aria-invalid": Boolean(error) };
  return (
    <div
      className={clsx(
        "grid content-start gap-x-6",
        isInline ? "grid-cols-[1fr_auto] gap-y-0.5" : "grid-cols-1 gap-y-1.5",
        className,
      )}
    >
      <div className="flex flex-wrap items-center gap-x-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {labelSuffix}
      </div>
      <div className={clsx(isInline && "row-span-2 flex items-center")}>
        <ControlContext value={controlProps}>{children}</ControlContext>
      </div>
      {hint && (
        <div id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </div>
      )}
      {error && (
        <div id={`${id}-error`} role="alert" className="wrap-anywhere col-start-1 text-danger text-xs">
          {error}
        </div>
      )}
    </div>
  );
}
