"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { Field } from "#/components/ui/field.tsx";
import { Input } from "#/components/ui/input.tsx";
import type { KeyDescriptor } from "#/lib/domain/policy/describe-keys.ts";
import type { ObjectField } from "#/lib/domain/policy/key-shape.ts";
import { type ControlProps, SchemaControl } from "./control.tsx";
import { ItemList } from "./item-list.tsx";
import { describeValue, humanizeIdentifier } from "./labels.ts";
import { createBlankObject, type ObjectValue, setObjectField } from "./object-values.ts";

/** `inheritedItems` are the items of earlier layers, for a list that accumulates. */
type Props = ControlProps & { keyDescriptor: KeyDescriptor; inheritedItems?: unknown[] };

/** Renders the input control of a policy key from the schema in `keyDescriptor`. */
export function KeyControl({ keyDescriptor, value, inheritedItems = [], ...controlProps }: Props): ReactNode {
  const { valueShape, name, title, allowsSpaces } = keyDescriptor;
  switch (valueShape.kind) {
    case "other":
      return <Input value={describeValue(name, value)} disabled />;
    case "object":
      return (
        <fieldset aria-label={title} className="min-w-0">
          <ObjectFields
            path={name}
            fields={valueShape.fields}
            value={value as ObjectValue}
            {...controlProps}
          />
        </fieldset>
      );
    case "objects":
      return (
        <ItemList
          itemTitle={title.replace(/s$/, "")}
          firstNumber={inheritedItems.length + 1}
          blankItem={createBlankObject(valueShape.fields)}
          emptyText="None"
          value={value as ObjectValue[]}
          {...controlProps}
        >
          {(itemProps, index) => (
            <ObjectFields path={`${name}.${index}`} fields={valueShape.fields} {...itemProps} />
          )}
        </ItemList>
      );
    default:
      return (
        <SchemaControl
          fieldShape={valueShape}
          label={title}
          value={value}
          fixedOptions={inheritedItems}
          allowsSpaces={allowsSpaces}
          {...controlProps}
        />
      );
  }
}

type ObjectProps = ControlProps<ObjectValue> & { path: string; fields: ObjectField[] };

function ObjectFields({ path, fields, value, onChange, disabled }: ObjectProps): ReactNode {
  const isMultiline = ({ valueShape }: ObjectField): boolean =>
    valueShape.kind === "text" && valueShape.isMultiline;
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(13rem,100%),1fr))] gap-3 text-xs">
      {fields
        .toSorted((a, b) => Number(isMultiline(a)) - Number(isMultiline(b)))
        .map((field) => {
          const { name, title = humanizeIdentifier(name), description, valueShape, isRequired } = field;
          return (
            <Field
              key={name}
              name={`${path}.${name}`}
              listItems={valueShape.kind === "list" ? (value[name] as string[] | undefined) : undefined}
              label={title}
              hint={description}
              labelSuffix={!isRequired && <span className="text-muted">optional</span>}
              className={clsx(isMultiline(field) && "col-span-full")}
            >
              <SchemaControl
                fieldShape={valueShape}
                label={title}
                isOptional={!isRequired}
                value={value[name]}
                onChange={(fieldValue) => onChange(setObjectField(value, field, fieldValue))}
                disabled={disabled}
              />
            </Field>
          );
        })}
    </div>
  );
}
