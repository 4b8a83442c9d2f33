"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { RequestError } from "#/components/data/query-client.ts";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Form } from "./form.tsx";
import { FormDialog, type FormDialogProps } from "./form-dialog.tsx";

type ConfirmProps = {
  confirmLabel: string;
  variant?: "danger" | "primary";
  /** The dialog closes if the returned promise resolves, and shows the error if it rejects. */
  onConfirm(): Promise<unknown>;
  children?: ReactNode;
};

/** `children` and `onConfirm` are captured when the dialog opens, so a refetch cannot change what is confirmed. */
export function ConfirmDialog({
  trigger,
  title,
  description,
  ...confirmProps
}: Omit<FormDialogProps, "children" | "isWide"> & ConfirmProps): ReactNode {
  return (
    <FormDialog trigger={trigger} title={title} description={description}>
      {(closeDialog) => <ConfirmForm {...confirmProps} closeDialog={closeDialog} />}
    </FormDialog>
  );
}

function ConfirmForm({ closeDialog, ...props }: ConfirmProps & { closeDialog(): void }): ReactNode {
  const [{ confirmLabel, variant = "danger", onConfirm, children }, setCapturedProps] = useState(props);
  const confirmMutation = useMutation<unknown, RequestError>({
    mutationFn: onConfirm,
    onSuccess: closeDialog,
  });
  // After a 409 conflict, the props are recaptured, so that the user confirms the refetched state.
  const isOutdated = confirmMutation.error?.status === 409 && onConfirm !== props.onConfirm;
  if (isOutdated) setCapturedProps(props);
  return (
    <Form error={confirmMutation.error} onSubmit={() => confirmMutation.mutateAsync()}>
      {children}
      <DialogFooter>
        <Button type="submit" variant={variant} isPending={confirmMutation.isPending}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </Form>
  );
}
