import { useEffect } from "react";

const KEY_HANDLING_SELECTOR =
  "input:not([type=radio], [type=checkbox]), textarea, select, [role=dialog], [role=menu]";

/** `j` and `k` move focus between the page's rows, and `/` focuses the search input. */
export function useShortcuts(): void {
  useEffect(() => {
    document.addEventListener("keydown", handleKeyDown);
    return () => document.removeEventListener("keydown", handleKeyDown);
  }, []);
}

function handleKeyDown(event: KeyboardEvent): void {
  if (event.metaKey || event.ctrlKey || event.altKey || event.defaultPrevented) return;
  if (event.target instanceof Element && event.target.closest(KEY_HANDLING_SELECTOR)) return;
  const focusTarget = findFocusTarget(event.key);
  if (!focusTarget) return;
  event.preventDefault();
  focusTarget.focus();
}

function findFocusTarget(key: string): HTMLElement | null | undefined {
  if (key === "/") return document.querySelector<HTMLElement>("main input[type=search]");
  if (key !== "j" && key !== "k") return null;
  const rows = [...document.querySelectorAll<HTMLElement>("main [data-row]")];
  const currentIndex = rows.findLastIndex((row) =>
    (row.closest("li, tr") ?? row).contains(document.activeElement),
  );
  return rows[Math.max(0, currentIndex + (key === "j" ? 1 : -1))];
}
