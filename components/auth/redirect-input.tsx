"use client";

import type { ReactNode } from "react";
import { useUrlFragment } from "#/components/data/use-url-fragment.ts";

/** Appends the URL fragment, such as `#F-4`, to `redirectUrl`, because the server never receives fragments. */
export function RedirectInput({ redirectUrl }: { redirectUrl: string }): ReactNode {
  const fragment = useUrlFragment();
  return (
    <input
      type="hidden"
      name="next"
      value={redirectUrl.includes("#") ? redirectUrl : redirectUrl + fragment}
    />
  );
}
