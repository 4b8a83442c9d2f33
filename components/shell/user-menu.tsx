"use client";

import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { unstable_rethrow } from "next/navigation";
import { type ReactNode, startTransition, useState } from "react";
import { toast } from "sonner";
import { signOutOfTribunal } from "#/components/data/session-actions.ts";
import { Avatar } from "#/components/ui/avatar.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "#/components/ui/menu.tsx";
import { Kbd } from "#/components/ui/text.tsx";
import { applyTheme, parseTheme, type Theme } from "./theme.ts";

const THEME_OPTIONS = [
  {
    value: "system",
    label: (
      <>
        <Monitor /> System
      </>
    ),
  },
  {
    value: "light",
    label: (
      <>
        <Sun /> Light
      </>
    ),
  },
  {
    value: "dark",
    label: (
      <>
        <Moon /> Dark
      </>
    ),
  },
] as const;

export function UserMenu({ login }: { login: string }): ReactNode {
  return (
    <Menu
      trigger={
        <Button variant="ghost" size="icon" aria-label={`Account: ${login}`}>
          <Avatar login={login} size="md" />
        </Button>
      }
    >
      <p className="truncate px-2 py-1.5 text-muted">
        Signed in as <span className="font-medium text-foreground">{login}</span>
      </p>
      <MenuSeparator />
      <ThemeChoices />
      <MenuSeparator />
      <p className="flex items-center gap-1 px-2 py-1.5 text-muted text-xs pointer-coarse:hidden">
        <Kbd>j</Kbd> <Kbd>k</Kbd> <span className="mr-2">Move</span> <Kbd>/</Kbd> Search
      </p>
      <MenuItem onSelect={() => startTransition(signOut)}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}

async function signOut(): Promise<void> {
  try {
    await signOutOfTribunal();
  } catch (error) {
    // A successful sign-out rejects with its redirect.
    unstable_rethrow(error);
    toast.error("You are still signed in", {
      description: "Signing out failed. Check your connection, then try again.",
    });
  }
}

function ThemeChoices(): ReactNode {
  const [theme, setTheme] = useState(() => parseTheme(document.documentElement.dataset.theme));
  function selectTheme(selectedTheme: Theme): void {
    setTheme(selectedTheme);
    applyTheme(selectedTheme);
  }
  return <MenuChoices label="Theme" value={theme} onChange={selectTheme} options={THEME_OPTIONS} />;
}
