import { useEffect } from "react";

// The state is a DOM attribute, so that event handlers read it without waiting for a render.
const UNSAVED_ATTRIBUTE = "data-unsaved";

/** Records whether the form that contains `element` has input that is not saved. */
export function setUnsaved(element: Element, isUnsaved: boolean): void {
  element.closest("form")?.toggleAttribute(UNSAVED_ATTRIBUTE, isUnsaved);
}

export function findUnsavedForm(root: ParentNode | null): Element | null {
  return root?.querySelector(`form[${UNSAVED_ATTRIBUTE}]`) ?? null;
}

/** Asks for confirmation before a reload or a link discards the input of any form. */
export function useNavigationGuard(): void {
  useEffect(() => {
    const controller = new AbortController();
    addEventListener("beforeunload", confirmUnload, { signal: controller.signal });
    addEventListener("click", confirmLinkClick, { capture: true, signal: controller.signal });
    return () => controller.abort();
  }, []);
}

function confirmUnload(event: BeforeUnloadEvent): void {
  if (findUnsavedForm(document)) event.preventDefault();
}

/** Cancels a link's click `event` unless the user confirms, because client-side navigation fires no `beforeunload`. */
function confirmLinkClick(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  if (!link || link.target || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (link.origin !== location.origin || link.pathname === location.pathname) return;
  if (findUnsavedForm(document) && !confirm("Leave this page? What you have entered is not saved."))
    event.preventDefault();
}
