"use client";

import type { ReactNode } from "react";
import { LoadErrorPage, type LoadErrorProps } from "#/components/shell/error-pages.tsx";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";

export default function ErrorPage({ error }: LoadErrorProps): ReactNode {
  return (
    <StandaloneLayout>
      <LoadErrorPage error={error} />
    </StandaloneLayout>
  );
}
