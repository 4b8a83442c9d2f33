"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useControl } from "#/components/ui/field.tsx";
import { CONTROL_CLASS } from "#/components/ui/input.tsx";
import { Menu, MenuCheckbox } from "#/components/ui/menu.tsx";
import { Tag } from "#/components/ui/tag-input.tsx";
import type { ControlProps } from "./control.tsx";
import { humanizeIdentifier } from "./labels.ts";

type MultiSelectProps<Option> = ControlProps<Option[]> & {
  options: readonly Option[];
  emptyLabel?: string;
  getLabel?(option: Option): string;
};

/** Selects several options of a long list. It is a menu, because arrow keys change the value of a native select. */
export function MultiSelect<Option extends string>({
  options,
  value,
  onChange,
  disabled,
  emptyLabel = "Any",
  getLabel = humanizeIdentifier,
}: MultiSelectProps<Option>): ReactNode {
  const toggleOption = (option: Option): void =>
    onChange(
      value.includes(option) ? value.filter((otherOption) => otherOption !== option) : [...value, option],
    );
  const trigger = (
    <button
      type="button"
      {...useControl()}
      disabled={disabled}
      className={clsx(CONTROL_CLASS, "flex h-8 items-center justify-between gap-2 pr-2 pl-2.5")}
    >
      {value.length === 0 ? emptyLabel : `${value.length} selected`}
      <ChevronDown className="size-3.5 text-muted" />
    </button>
  );
  return (
    <div className="space-y-1">
      <Menu align="start" trigger={trigger}>
        {options.map((option) => (
          <MenuCheckbox
            key={option}
            checked={value.includes(option)}
            onCheckedChange={() => toggleOption(option)}
          >
            {getLabel(option)}
          </MenuCheckbox>
        ))}
      </Menu>
      <div className="flex flex-wrap gap-1 empty:hidden">
        {value.map((option) => (
          <Tag
            key={option}
            label={getLabel(option)}
            onRemove={disabled ? undefined : () => toggleOption(option)}
          />
        ))}
      </div>
    </div>
  );
}
