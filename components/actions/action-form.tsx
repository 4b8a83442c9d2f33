"use client";

import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { useRetainedError } from "#/components/data/use-retained-error.ts";
import { Form } from "#/components/forms/form.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { formatShortSha } from "#/components/ui/format.ts";
import { Textarea } from "#/components/ui/input.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { useDebounced } from "#/components/ui/use-debounced.ts";
import type { WriterAction } from "#/lib/domain/pull/action.ts";
import { EffectPreview } from "./effect-preview.tsx";

export type ActionTarget = { id: number; head: string };

type WithoutReason<Variant> = Variant extends unknown ? Omit<Variant, "reason"> : never;

export type ActionFormProps = {
  pull: ActionTarget;
  action: WithoutReason<WriterAction>;
  reasonField?: { label: string; hint: string; isRequired: boolean };
  submitLabel: string;
  onDone(): void;
  /** Moves the form's input to a newer held review. Defined only if one has replaced the pending review. */
  onUseNewerHold?(): void;
  children?: ReactNode;
};

/**
 * The form of every action dialog: the action's fields, a reason, a preview of the GitHub writes, and a submit button.
 */
export function ActionForm({
  pull,
  action,
  reasonField,
  submitLabel,
  onDone,
  onUseNewerHold,
  children,
}: ActionFormProps): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  // Captures the head on mount, so that a push while the dialog is open makes the server reject the action.
  const [confirmedHead, setConfirmedHead] = useState(pull.head);
  // A hold's head commit is immutable, so it needs no captured value.
  const targetInput = { pullId: pull.id, head: "holdId" in action ? pull.head : confirmedHead };
  const [reasonInput, setReasonInput] = useState("");
  const buildActionWithReason = (reasonText: string): WriterAction =>
    ({ ...action, ...(reasonText && { reason: reasonText }) }) as WriterAction;

  const previewAction = useDebounced(
    buildActionWithReason(reasonInput.trim() || (reasonField?.isRequired ? "(your reason)" : "")),
  );
  const previewQuery = useQuery(
    api.acts.preview.queryOptions({
      input: { ...targetInput, action: previewAction },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const previewError = useRetainedError(previewQuery);
  const actionMutation = useMutation(
    api.acts.take.mutationOptions({
      onSuccess({ description }) {
        toast.success(`You ${description}.`);
        onDone();
        void queryClient.invalidateQueries({ queryKey: api.pulls.key() });
        void queryClient.invalidateQueries({ queryKey: api.lists.key() });
        void queryClient.invalidateQueries({ queryKey: api.acts.holds.key() });
      },
    }),
  );
  function switchToLatestTarget(): void {
    actionMutation.reset();
    setConfirmedHead(pull.head);
    onUseNewerHold?.();
  }

  // After submission, the preview fails as a duplicate action until the dialog closes, so its error is ignored.
  const actionError: RequestError | null =
    actionMutation.error ?? (actionMutation.isIdle ? previewError : null);
  const validationError = actionError?.data?.issues ? actionError : null;
  const switchButton = (onUseNewerHold || targetInput.head !== pull.head) && (
    <Button size="sm" onClick={switchToLatestTarget}>
      {onUseNewerHold ? "Continue with the new review" : `Continue on ${formatShortSha(pull.head)}`}
    </Button>
  );
  return (
    <Form
      error={validationError}
      onSubmit={() =>
        actionMutation.mutateAsync({ ...targetInput, action: buildActionWithReason(reasonInput.trim()) })
      }
    >
      {children}
      {reasonField && (
        <Field name="action.reason" label={reasonField.label} hint={reasonField.hint}>
          <Textarea
            rows={2}
            maxLength={2000}
            required={reasonField.isRequired}
            value={reasonInput}
            onChange={(event) => {
              setReasonInput(event.target.value);
              if (actionMutation.isError) actionMutation.reset();
            }}
          />
        </Field>
      )}
      {!actionError && <EffectPreview preview={previewQuery.data} />}
      <DialogFooter>
        {/* The error is in the sticky footer, so that it is visible next to the disabled submit button. */}
        {actionError && !validationError && (
          <div className="order-first basis-full">
            <Notice tone="danger" action={switchButton}>
              {actionError.message}
            </Notice>
          </div>
        )}
        <Button
          type="submit"
          variant="primary"
          isPending={actionMutation.isPending}
          disabled={!previewQuery.data || previewQuery.isError}
        >
          {submitLabel}
        </Button>
      </DialogFooter>
    </Form>
  );
}
