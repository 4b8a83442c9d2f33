"use client";

import type { ReactNode } from "react";
import { useFieldError } from "#/components/forms/field-issues.tsx";
import type { FormValues } from "#/components/forms/form.tsx";
import { Field } from "#/components/ui/field.tsx";
import { DollarInput } from "./limit-fields.tsx";
import type { Instance } from "./use-instance.ts";

type ModelPrice = NonNullable<Instance["model"]["price"]>;

const PRICE_FIELDS = [
  { key: "input", label: "Input" },
  { key: "output", label: "Output" },
  { key: "cache_read", label: "Cached input" },
] as const;

export function PriceFields({ price }: { price: ModelPrice | null }): ReactNode {
  const error = useFieldError("price");
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">Price per million tokens</legend>
      <div className="grid grid-cols-3 gap-3">
        {PRICE_FIELDS.map(({ key, label }) => (
          <Field key={key} label={<span className="font-normal">{label}</span>}>
            <DollarInput name={key} min={0} step="any" defaultValue={price?.[key]} />
          </Field>
        ))}
      </div>
      <p className="text-muted text-xs">
        Spending limits use it. Enter 0 for a local model. Cached input defaults to the input price.
      </p>
      {error && (
        <p role="alert" className="wrap-anywhere text-danger text-xs">
          {error}
        </p>
      )}
    </fieldset>
  );
}

/**
 * Returns undefined unless both `inputPrice` and `outputPrice` are set. `cache_write` has no form field, so it is
 * copied from `savedPrice`.
 */
export function parsePrice(
  { input: inputPrice, output: outputPrice, cache_read: cacheReadPrice = inputPrice }: FormValues,
  savedPrice: ModelPrice | null,
): ModelPrice | undefined {
  if (!inputPrice || !outputPrice) return undefined;
  return {
    ...savedPrice,
    input: Number(inputPrice),
    output: Number(outputPrice),
    cache_read: Number(cacheReadPrice),
  };
}
