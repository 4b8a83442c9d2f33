import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx("size-3.5 motion-safe:animate-spin", className)} />;
}
