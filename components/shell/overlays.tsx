"use client";

import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { FormDialogHost } from "#/components/forms/form-dialog.tsx";
import { useNavigationGuard } from "#/components/forms/unsaved-input.ts";
import { useDoubleClickGuard } from "#/components/forms/use-double-click-guard.ts";

const TOAST_OPTIONS = {
  unstyled: true,
  classNames: {
    toast:
      "pointer-events-none! flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-3 font-sans text-foreground text-sm shadow-overlay",
    description: "text-muted!",
    success: "[&_svg]:text-success",
    error: "[&_svg]:text-danger",
  },
};

/** Provides tooltips, form dialogs and toasts to all pages. */
export function Overlays({ children }: { children: ReactNode }): ReactNode {
  useNavigationGuard();
  useDoubleClickGuard();
  return (
    <>
      <Tooltip.Provider delayDuration={300}>
        <FormDialogHost>{children}</FormDialogHost>
      </Tooltip.Provider>
      {/* Toasts are at the top, so that they do not cover save bars and dialog footers. */}
      <Toaster position="top-center" toastOptions={TOAST_OPTIONS} />
    </>
  );
}
