"use client";

import clsx from "clsx";
import { Switch as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";
import { useControl } from "./field.tsx";

export function Switch(props: ComponentProps<typeof Radix.Root>): ReactNode {
  return (
    <Radix.Root
      {...useControl()}
      {...props}
      className="group inline-flex shrink-0 items-center justify-center rounded-full disabled:opacity-50"
    >
      <span className="flex h-5 w-8.5 items-center rounded-full bg-faint p-0.5 motion-safe:transition-colors group-aria-checked:bg-primary">
        <Radix.Thumb className="size-4 rounded-full bg-white shadow-sm motion-safe:transition-transform data-[state=checked]:translate-x-3.5" />
      </span>
    </Radix.Root>
  );
}

export function Checkbox({
  label,
  className,
  ...props
}: ComponentProps<"input"> & { label: ReactNode }): ReactNode {
  return (
    <label
      className={clsx(
        "inline-flex items-start gap-2 py-0.5 pointer-coarse:py-3 has-disabled:text-muted",
        className,
      )}
    >
      <input type="checkbox" {...props} className="mt-0.75 size-3.5 shrink-0" />
      <span className="min-w-0">{label}</span>
    </label>
  );
}

export type ChoiceGroupProps<Value extends string> = {
  /** The accessible name of the group. */
  label: string;
  value: Value | null;
  onChange(value: NoInfer<Value>): void;
  options: readonly { value: Value; label: ReactNode; description?: ReactNode; disabled?: boolean }[];
  disabled?: boolean;
};

export function RadioCards<Value extends string>({
  label,
  value,
  onChange,
  options,
  disabled,
}: ChoiceGroupProps<Value>): ReactNode {
  const groupName = useId();
  return (
    <fieldset
      aria-label={label}
      disabled={disabled}
      className={clsx(
        "gap-2",
        options.some(({ description }) => description)
          ? "grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))]"
          : "flex flex-wrap",
      )}
    >
      {options.map((option) => (
        <label
          key={option.value}
          className="flex flex-auto gap-2.5 rounded-lg border border-border-strong bg-surface p-3 has-enabled:cursor-pointer has-checked:border-accent has-checked:bg-accent-soft has-disabled:text-muted"
        >
          <input
            type="radio"
            name={groupName}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
            className="mt-0.75 size-3.5 shrink-0"
          />
          <span className="min-w-0">
            <span className="block font-medium">{option.label}</span>
            {option.description && (
              <span className="mt-0.5 block text-muted text-xs">{option.description}</span>
            )}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

export function SegmentedControl<Value extends string>({
  label,
  value,
  onChange,
  options,
  disabled,
}: ChoiceGroupProps<Value>): ReactNode {
  const groupName = useId();
  return (
    <fieldset
      aria-label={label}
      disabled={disabled}
      className="inline-flex min-h-8 shrink-0 rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <label
          key={option.value}
          className="relative flex min-h-7 items-center justify-center gap-1.5 whitespace-nowrap rounded-[5px] px-2.5 font-medium text-muted text-xs has-enabled:hover:text-foreground has-disabled:opacity-50 has-checked:bg-selected has-checked:text-foreground has-checked:shadow-sm"
        >
          <input
            type="radio"
            name={groupName}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 enabled:cursor-pointer appearance-none rounded-[5px]"
          />
          {option.label}
        </label>
      ))}
    </fieldset>
  );
}
