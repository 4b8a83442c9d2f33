import type { ReactNode } from "react";
import { EnvironmentBadge } from "./credential-fields.tsx";
import type { Instance } from "./use-instance.ts";

export function PropertyList({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[7rem_1fr] gap-x-4 gap-y-2 sm:grid-cols-[9rem_1fr]">{children}</dl>;
}

export function PropertyRow({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere flex min-w-0 flex-wrap items-center gap-x-2">{children}</dd>
    </>
  );
}

export function SourcePropertyRow({
  label,
  source,
}: {
  label: string;
  source: Instance["model"]["source"];
}): ReactNode {
  const sourceLabels = { environment: <EnvironmentBadge />, stored: "Stored, encrypted" };
  return (
    <PropertyRow label={label}>
      {source ? sourceLabels[source] : <span className="text-muted">Not set</span>}
    </PropertyRow>
  );
}
