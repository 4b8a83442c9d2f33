"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import type { ChoiceGroupProps } from "./choice.tsx";

const ITEM_CLASS =
  "flex min-h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none data-disabled:cursor-default data-highlighted:bg-hover data-disabled:opacity-50";

type MenuProps = { trigger: ReactElement; align?: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align = "end", children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-52 overflow-y-auto rounded-lg border bg-raised p-1 shadow-overlay outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function MenuItem({
  isDanger,
  ...props
}: ComponentProps<typeof Radix.Item> & { isDanger?: boolean }): ReactNode {
  return (
    <Radix.Item {...props} className={clsx(ITEM_CLASS, isDanger ? "text-danger" : "[&_svg]:text-muted")} />
  );
}

/** A checkbox item that keeps the menu open, so that several items can be toggled. */
export function MenuCheckbox({ children, ...props }: ComponentProps<typeof Radix.CheckboxItem>): ReactNode {
  return (
    <Radix.CheckboxItem {...props} onSelect={(event) => event.preventDefault()} className={ITEM_CLASS}>
      {children}
      <Radix.ItemIndicator className="ml-auto">
        <Check />
      </Radix.ItemIndicator>
    </Radix.CheckboxItem>
  );
}

export function MenuChoices<Value extends string>({
  label,
  value,
  onChange,
  options,
}: ChoiceGroupProps<Value>): ReactNode {
  return (
    <Radix.RadioGroup
      aria-label={label}
      value={value ?? ""}
      onValueChange={(selectedValue) => onChange(selectedValue as Value)}
    >
      <Radix.Label className="px-2 py-1 text-muted text-xs">{label}</Radix.Label>
      {options.map((option) => (
        <Radix.RadioItem
          key={option.value}
          value={option.value}
          className={clsx(ITEM_CLASS, "[&_svg]:text-muted")}
        >
          {option.label}
          <Radix.ItemIndicator className="ml-auto">
            <Check />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-border" />;
}
