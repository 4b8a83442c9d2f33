"use client";

import { MenuIcon, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { Dialog } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "#/components/ui/button.tsx";
import { OVERLAY_CLASS } from "#/components/ui/dialog.tsx";
import { Logo } from "./logo.tsx";
import { Navigation } from "./navigation.tsx";
import { useFocusRecovery } from "./use-focus-recovery.ts";
import { useShortcuts } from "./use-shortcuts.ts";
import { UserMenu } from "./user-menu.tsx";

type ShellProps = { viewer: { login: string; isOwner: boolean }; children: ReactNode };

export function DashboardShell({ viewer, children }: ShellProps): ReactNode {
  useShortcuts();
  const mainRef = useFocusRecovery();
  const navigation = <Navigation isOwner={viewer.isOwner} />;
  return (
    <div className="flex flex-1 max-lg:flex-col">
      <header className="shrink-0 max-lg:border-b lg:w-56 lg:border-r">
        <a
          href="#content"
          className="fixed top-2 left-2 z-50 not-focus:-translate-y-20 rounded-md border bg-raised px-3 py-2 font-medium"
        >
          Skip to content
        </a>
        <div className="top-0 px-3 lg:sticky lg:max-h-dvh lg:overflow-y-auto">
          <div className="flex h-12 items-center gap-2 lg:h-14 lg:pl-1.5">
            {/* The key changes on navigation, which remounts and closes the sheet. */}
            <Sheet key={usePathname()}>{navigation}</Sheet>
            <div className="flex-1">
              <Logo />
            </div>
            <UserMenu login={viewer.login} />
          </div>
          <div className="py-2 max-lg:hidden">{navigation}</div>
        </div>
      </header>
      <main ref={mainRef} id="content" tabIndex={-1} className="min-w-0 flex-1 bg-canvas outline-none">
        {children}
      </main>
    </div>
  );
}

function Sheet({ children }: { children: ReactNode }): ReactNode {
  return (
    <Dialog.Root>
      <Dialog.Trigger asChild>
        <Button variant="ghost" size="icon" aria-label="Open the menu" className="lg:hidden">
          <MenuIcon />
        </Button>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className={OVERLAY_CLASS} />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-y-0 left-0 z-40 w-64 overflow-y-auto border-r bg-background p-3 shadow-overlay outline-none motion-safe:animate-slide-in"
        >
          <div className="mb-2 flex items-center justify-between pl-2">
            <Dialog.Title className="font-semibold text-base">Menu</Dialog.Title>
            <Dialog.Close asChild>
              <Button variant="ghost" size="icon" aria-label="Close the menu">
                <X />
              </Button>
            </Dialog.Close>
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
