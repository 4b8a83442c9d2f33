"use client";

import type { ReactNode } from "react";
import { Checkbox, Switch } from "#/components/ui/choice.tsx";
import { Input, Select, Textarea } from "#/components/ui/input.tsx";
import { TagInput } from "#/components/ui/tag-input.tsx";
import type { FieldShape } from "#/lib/domain/policy/key-shape.ts";
import { humanizeIdentifier } from "./labels.ts";

export type ControlProps<Value = unknown> = { value: Value; onChange(value: Value): void; disabled: boolean };

type Props = ControlProps & {
  fieldShape: FieldShape;
  label: string;
  /** Whether `value` can be undefined. */
  isOptional?: boolean;
  allowsSpaces?: boolean;
  /** The options that are always checked and disabled. */
  fixedOptions?: unknown[];
};

/** Renders the input control for `fieldShape`. */
export function SchemaControl({
  fieldShape,
  label,
  value,
  onChange,
  disabled,
  isOptional,
  allowsSpaces,
  fixedOptions = [],
}: Props): ReactNode {
  switch (fieldShape.kind) {
    case "switch":
      return <Switch checked={value === true} onCheckedChange={onChange} disabled={disabled} />;
    case "text": {
      const textProps = {
        value: String(value ?? ""),
        onChange: ({ target }: { target: { value: string } }) =>
          onChange(fieldShape.isNullable ? target.value || null : target.value),
        disabled,
      };
      if (fieldShape.isMultiline) return <Textarea {...textProps} rows={3} className="text-sm" />;
      return (
        <Input
          {...textProps}
          placeholder={isOptional || fieldShape.isNullable ? "Not set" : undefined}
          spellCheck={false}
          className="font-mono text-xs"
        />
      );
    }
    case "number":
      return (
        <Input
          type="number"
          min={fieldShape.min}
          max={fieldShape.max}
          value={String(value ?? "")}
          onChange={({ target }) => onChange(target.value === "" ? null : target.valueAsNumber)}
          disabled={disabled}
          className="max-w-28 tabular-nums"
        />
      );
    case "list":
      return (
        <TagInput
          value={(value ?? []) as string[]}
          allowsSpaces={allowsSpaces}
          onChange={onChange}
          disabled={disabled}
          placeholder={disabled ? "None" : "Type and press Enter"}
        />
      );
    case "choice":
      return (
        <Select
          value={String(value ?? "")}
          onChange={({ target }) => onChange(target.value)}
          disabled={disabled}
          className="max-w-44"
        >
          {isOptional && <option value="">Not set</option>}
          {fieldShape.options.map((option) => (
            <option key={option} value={option}>
              {humanizeIdentifier(option)}
            </option>
          ))}
        </Select>
      );
    case "choices": {
      const selectedOptions = (value ?? []) as string[];
      const toggleOption = (option: string): void =>
        onChange(
          fieldShape.options.filter(
            (candidate) => selectedOptions.includes(candidate) !== (candidate === option),
          ),
        );
      return (
        <fieldset aria-label={label} disabled={disabled} className="grid grid-cols-2 gap-x-4">
          {fieldShape.options.map((option) => (
            <Checkbox
              key={option}
              label={humanizeIdentifier(option)}
              checked={selectedOptions.includes(option) || fixedOptions.includes(option)}
              disabled={fixedOptions.includes(option)}
              onChange={() => toggleOption(option)}
            />
          ))}
        </fieldset>
      );
    }
  }
}
