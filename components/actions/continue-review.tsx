"use client";

import { CircleDollarSign } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Field } from "#/components/ui/field.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import { Input } from "#/components/ui/input.tsx";
import { ActionForm, type ActionTarget } from "./action-form.tsx";

type Props = { pull: ActionTarget; remainingDollars: number };

/** The suggested amount exceeds the estimate, because the estimate can be low and model calls over-reserve budget. */
const SUGGESTED_BUDGET_MULTIPLIER = 1.25;
const SUGGESTED_MARGIN_DOLLARS = 1;

export function ContinueReview(props: Props): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <CircleDollarSign />
          Continue
        </Button>
      }
      title="Continue the review"
      description="A spending limit stopped it. The panel reads only what is unfinished."
    >
      {(closeDialog) => <ContinueForm {...props} onDone={closeDialog} />}
    </FormDialog>
  );
}

function ContinueForm({ pull, remainingDollars, onDone }: Props & { onDone(): void }): ReactNode {
  const suggestedDollars = Math.ceil(
    remainingDollars * SUGGESTED_BUDGET_MULTIPLIER + SUGGESTED_MARGIN_DOLLARS,
  );
  const [amountText, setAmountText] = useState(String(suggestedDollars));
  return (
    <ActionForm
      pull={pull}
      action={{ kind: "continue", maxUsd: Number(amountText) }}
      submitLabel="Continue"
      onDone={onDone}
    >
      <Field
        name="action.maxUsd"
        label="Extra budget (USD)"
        hint={`Finishing would cost about ${formatDollars(remainingDollars)}. The amount counts against the monthly limit only, and what is not spent expires.`}
      >
        <Input
          type="number"
          required
          min={0.01}
          step={0.01}
          value={amountText}
          onChange={(event) => setAmountText(event.target.value)}
        />
      </Field>
    </ActionForm>
  );
}
