"use client";

import { usePathname } from "next/navigation";
import { Slot } from "radix-ui";
import {
  createContext,
  type Dispatch,
  type ReactElement,
  type ReactNode,
  type SetStateAction,
  use,
  useEffect,
  useId,
  useLayoutEffect,
  useState,
} from "react";
import { toast } from "sonner";
import { Dialog } from "#/components/ui/dialog.tsx";
import { findUnsavedForm } from "./unsaved-input.ts";

type DialogContent = {
  title: string;
  description?: ReactNode;
  isWide?: boolean;
  /** Renders the form, which remounts on each open. The form must own its state, because it can outlive the caller. */
  children(closeDialog: () => void): ReactNode;
};

/** `instance` is a new object each time a dialog opens, so its identity distinguishes successive dialogs. */
type OpenDialog = { instance: { ownerId: string; trigger: HTMLElement }; content: DialogContent };

const HostContext = createContext<Dispatch<SetStateAction<OpenDialog | null>>>(() => {});

export type FormDialogProps = DialogContent & { trigger: ReactElement };

/** A dialog with a form. `FormDialogHost` renders it, so it stays open if a live update unmounts its trigger. */
export function FormDialog({ trigger, ...content }: FormDialogProps): ReactNode {
  const [ownerId, setDialog] = [useId(), use(HostContext)];
  useLayoutEffect(() =>
    setDialog((dialog) => (dialog?.instance.ownerId === ownerId ? { ...dialog, content } : dialog)),
  );
  return (
    <Slot.Root
      aria-haspopup="dialog"
      onClick={({ currentTarget }) => {
        // A toast from an earlier action would cover the dialog's title on a small screen.
        toast.dismiss();
        setDialog({ instance: { ownerId, trigger: currentTarget }, content });
      }}
    >
      {trigger}
    </Slot.Root>
  );
}

export function FormDialogHost({ children }: { children: ReactNode }): ReactNode {
  const [dialog, setDialog] = useState<OpenDialog | null>(null);
  const pathname = usePathname();
  // The Back button can navigate while a dialog is open.
  useEffect(() => {
    if (!findUnsavedForm(document)) setDialog(null);
  }, [pathname]);

  function renderDialog({ instance, content }: OpenDialog): ReactNode {
    // A slow request can finish after its dialog was discarded, and must not close a later one.
    const closeDialog = (): void =>
      setDialog((currentDialog) => (currentDialog?.instance === instance ? null : currentDialog));
    return (
      <Dialog
        {...content}
        open
        isPersistent
        onOpenChange={closeDialog}
        onCloseAutoFocus={() => restoreFocus(instance.trigger)}
      >
        {content.children(closeDialog)}
      </Dialog>
    );
  }
  return (
    <HostContext value={setDialog}>
      {children}
      {dialog && renderDialog(dialog)}
    </HostContext>
  );
}

function restoreFocus(trigger: HTMLElement): void {
  if (trigger.isConnected) trigger.focus();
  else if (document.activeElement === document.body)
    document.querySelector("main")?.focus({ preventScroll: true });
}
