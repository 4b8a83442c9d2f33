import type { ReactNode } from "react";
import { NotFound } from "#/components/shell/error-pages.tsx";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";

export default function NotFoundPage(): ReactNode {
  return (
    <StandaloneLayout>
      <NotFound />
    </StandaloneLayout>
  );
}
