"use client";

import { useLinkStatus } from "next/link";
import type { ReactNode } from "react";

/** Shows a progress bar at the top of the window while navigation is pending. It must be rendered inside a `Link`. */
export function LinkProgress(): ReactNode {
  const { pending: isPending } = useLinkStatus();
  return (
    isPending && (
      <span className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left bg-primary motion-safe:animate-creep" />
    )
  );
}
