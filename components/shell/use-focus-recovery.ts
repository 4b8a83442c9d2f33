import { type RefObject, useEffect, useRef } from "react";

const ROW_SELECTOR = "[data-list] > li";

/** When the focused row is removed, moves focus to the next row, the previous row, or the page. */
export function useFocusRecovery(): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => (ref.current ? watchRowFocus(ref.current) : undefined), []);
  return ref;
}

function watchRowFocus(pageElement: HTMLElement): () => void {
  let focusedRow: HTMLElement | null = null;
  let fallbackRows: HTMLElement[] = [];

  // A dialog is outside `pageElement`, so `focusedRow` remains the row that opened it.
  function recordFocusedRow({ target }: FocusEvent): void {
    focusedRow = (target as Element).closest(ROW_SELECTOR);
    if (!focusedRow) return;
    const rows = [...pageElement.querySelectorAll<HTMLElement>(ROW_SELECTOR)];
    const index = rows.indexOf(focusedRow);
    fallbackRows = [...rows.slice(index + 1), ...rows.slice(0, index).reverse()];
  }

  function restoreFocus(): void {
    if (!focusedRow || focusedRow.isConnected || document.querySelector("[role=dialog]")) return;
    focusedRow = null;
    if (document.activeElement !== document.body) return;
    const fallbackRow = fallbackRows.find(({ isConnected }) => isConnected);
    // Focus the row or its link. A second Enter would activate a focused button.
    fallbackRow?.setAttribute("tabindex", "-1");
    (fallbackRow?.querySelector<HTMLElement>("[data-row]") ?? fallbackRow ?? pageElement).focus({
      preventScroll: true,
    });
  }

  const observer = new MutationObserver(restoreFocus);
  observer.observe(document.body, { childList: true, subtree: true });
  pageElement.addEventListener("focusin", recordFocusedRow);
  return () => {
    observer.disconnect();
    pageElement.removeEventListener("focusin", recordFocusedRow);
  };
}
