import type { ReactNode } from "react";
import { formatDollars } from "#/components/ui/format.ts";

export function Cost({
  dollars: costDollars,
  isEstimate,
}: {
  dollars: number;
  isEstimate: boolean;
}): ReactNode {
  if (!isEstimate || costDollars === 0) return formatDollars(costDollars);
  return (
    <span
      className="whitespace-nowrap"
      title="Estimated, because a model call was cut off before it reported its usage"
    >
      <span aria-hidden>≈</span>
      <span className="sr-only">about </span>
      {formatDollars(costDollars)}
    </span>
  );
}
