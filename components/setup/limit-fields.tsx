"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import type { FormValues } from "#/components/forms/form.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input } from "#/components/ui/input.tsx";
import type { SpendingLimits } from "#/lib/domain/policy/limits.ts";

const LIMIT_FIELDS = [
  { key: "max_usd_per_month", label: "Per month" },
  { key: "max_usd_per_pull", label: "Per pull request" },
  { key: "max_usd_per_iteration", label: "Per iteration" },
] as const;

type Props = { values: SpendingLimits; inheritedLimits: SpendingLimits; fixedLimits?: SpendingLimits };

/** `baseValue` is the stored value when the edit started. */
type LimitDraft = { text: string; baseValue: number | undefined };

/** An unedited field shows its current value in `values`. An edited field retains its input when `values` changes. */
export function LimitFields({ values, inheritedLimits, fixedLimits = {} }: Props): ReactNode {
  const [draftsByKey, setDraftsByKey] = useState<Partial<Record<keyof SpendingLimits, LimitDraft>>>({});
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      {LIMIT_FIELDS.map(({ key, label }) => {
        const { text, baseValue } = draftsByKey[key] ?? {
          text: String(fixedLimits[key] ?? values[key] ?? ""),
          baseValue: values[key],
        };
        const conflictHint =
          baseValue !== values[key] &&
          `Changed to ${values[key] ?? "the inherited value"} while you were editing.`;
        return (
          <Field
            key={key}
            name={key}
            label={label}
            hint={key in fixedLimits ? "Set in the policy file." : conflictHint}
          >
            <DollarInput
              name={key}
              disabled={key in fixedLimits}
              value={text}
              onChange={({ target }) =>
                setDraftsByKey({
                  ...draftsByKey,
                  [key]: { text: target.value, baseValue } satisfies LimitDraft,
                })
              }
              placeholder={String(inheritedLimits[key])}
            />
          </Field>
        );
      })}
    </div>
  );
}

export function parseLimitValues(formValues: FormValues): SpendingLimits {
  return Object.fromEntries(Object.entries(formValues).map(([key, text]) => [key, Number(text)]));
}

export function DollarInput(props: ComponentProps<"input">): ReactNode {
  return (
    <span className="relative block sm:max-w-56">
      <span aria-hidden className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted">
        $
      </span>
      <Input type="number" min={0.01} max={1_000_000} step={0.01} {...props} className="pl-6! tabular-nums" />
    </span>
  );
}
