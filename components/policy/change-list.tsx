import type { ReactNode } from "react";
import { Code } from "#/components/ui/text.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import type { ValueChange } from "#/lib/domain/policy/edit.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";
import { describeValue } from "./labels.ts";

export function ChangeList({ changes }: { changes: ValueChange[] }): ReactNode {
  return (
    <ul className="space-y-1 text-muted text-xs/5">
      {changes.map(({ key, before: oldValue, after: newValue }) => (
        <li key={key}>
          <span className="text-foreground">{DESCRIPTOR_BY_KEY[key].title}:</span>{" "}
          <PolicyValue policyKey={key} value={oldValue} /> → <PolicyValue policyKey={key} value={newValue} />
        </li>
      ))}
    </ul>
  );
}

function PolicyValue({ policyKey, value }: { policyKey: PolicyKey; value: unknown }): ReactNode {
  const text = describeValue(policyKey, value);
  return value === undefined ? text : <Code>{text}</Code>;
}
