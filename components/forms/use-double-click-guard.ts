import { useEffect } from "react";

const CONTROL_SELECTOR = "button, a[href], label";

/**
 * Cancels the second click of a double click if the first one changed the element under the pointer, for example by
 * opening or closing a dialog. A control with `data-ignores-double-click` never gets a second click,
 * because a fast request can finish between the two.
 */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    let firstControl: Element | null = null;
    function handleClick(event: MouseEvent): void {
      const control = (event.target as Element).closest(CONTROL_SELECTOR);
      if (event.detail <= 1) firstControl = control;
      else if (control && (control !== firstControl || control.hasAttribute("data-ignores-double-click"))) {
        event.preventDefault();
        event.stopPropagation();
      }
    }
    addEventListener("click", handleClick, { capture: true });
    return () => removeEventListener("click", handleClick, { capture: true });
  }, []);
}
