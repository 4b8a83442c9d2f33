"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type KeyboardEvent, type ReactElement, type ReactNode, useRef, useState } from "react";
import { findUnsavedForm } from "#/components/forms/unsaved-input.ts";
import { Button } from "./button.tsx";

export const OVERLAY_CLASS = "fixed inset-0 z-40 bg-black/45 motion-safe:animate-appear";

type DialogProps = {
  title: string;
  description?: ReactNode;
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?(open: boolean): void;
  /** Restores focus for a dialog that has no trigger. */
  onCloseAutoFocus?(): void;
  isWide?: boolean;
  /** Whether the dialog stays open on an outside click. */
  isPersistent?: boolean;
  children: ReactNode;
};

/** A modal dialog. For a dialog with a form, use `FormDialog`. */
export function Dialog({
  title,
  description,
  trigger,
  isWide,
  isPersistent,
  onCloseAutoFocus,
  children,
  ...rootProps
}: DialogProps): ReactNode {
  const contentRef = useRef<HTMLDivElement>(null);
  const [confirmationKind, setConfirmationKind] = useState<keyof typeof DISCARD_DESCRIPTIONS | null>(null);

  /** Handles Cancel, the close button and Escape. Requests confirmation if the form has unsaved input. */
  function handleOpenChange(isOpen: boolean): void {
    const form = isOpen ? null : findUnsavedForm(contentRef.current);
    if (form) setConfirmationKind(form.ariaBusy === "true" ? "submitting" : "unsaved");
    else rootProps.onOpenChange?.(isOpen);
  }

  return (
    <Radix.Root {...rootProps} onOpenChange={handleOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className={clsx(OVERLAY_CLASS, "scroll-pb-20 overflow-y-auto px-3")}>
          <Radix.Content
            {...(!description && { "aria-describedby": undefined })}
            ref={contentRef}
            onKeyDown={submitOnShortcut}
            onCloseAutoFocus={onCloseAutoFocus}
            onInteractOutside={(event) => isPersistent && event.preventDefault()}
            className={clsx(
              "relative mx-auto my-3 sm:my-[10vh] rounded-xl border bg-surface p-5 shadow-overlay outline-none",
              isWide ? "max-w-3xl" : "max-w-lg",
            )}
          >
            <Radix.Title className="wrap-anywhere pr-8 font-semibold text-base">{title}</Radix.Title>
            {description && (
              <Radix.Description className="wrap-anywhere mt-1 text-muted">{description}</Radix.Description>
            )}
            <div className="mt-4 space-y-4">{children}</div>
            <Radix.Close asChild>
              <Button
                variant="ghost"
                size="icon"
                aria-label="Close"
                className="absolute top-4 right-4 pointer-coarse:top-2 pointer-coarse:right-2"
              >
                <X />
              </Button>
            </Radix.Close>
            {confirmationKind && (
              <DiscardConfirmation
                description={DISCARD_DESCRIPTIONS[confirmationKind]}
                onClose={() => setConfirmationKind(null)}
                onDiscard={() => rootProps.onOpenChange?.(false)}
              />
            )}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

const DISCARD_DESCRIPTIONS = {
  unsaved: "What you have entered is not saved.",
  submitting: "The request is still running, and closing this dialog does not cancel it.",
};

type DiscardProps = { description: string; onClose(): void; onDiscard(): void };

function DiscardConfirmation({ description, onClose, onDiscard }: DiscardProps): ReactNode {
  const [previousFocusElement] = useState(() => document.activeElement as HTMLElement);
  return (
    <Dialog
      open
      title="Discard your changes?"
      description={description}
      onOpenChange={onClose}
      onCloseAutoFocus={() => previousFocusElement.focus()}
    >
      <DialogFooter closeLabel="Keep editing">
        <Radix.Close asChild onClick={onDiscard}>
          <Button variant="danger">Discard</Button>
        </Radix.Close>
      </DialogFooter>
    </Dialog>
  );
}

/** Submits on Ctrl+Enter or Cmd+Enter by clicking the submit button, which has no effect if it is disabled. */
function submitOnShortcut(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
}

/** A sticky footer that adds the close button. */
export function DialogFooter({
  closeLabel = "Cancel",
  children,
}: {
  closeLabel?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="sticky bottom-0 -mx-5 -mb-5 flex flex-wrap justify-end gap-2 rounded-b-xl border-t bg-surface px-5 py-3">
      <Radix.Close asChild>
        <Button>{closeLabel}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
