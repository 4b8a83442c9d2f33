import { FileCode, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Code } from "#/components/ui/text.tsx";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { isRuleListKey } from "#/lib/domain/policy/rule-lists.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";
import { describeValue } from "./labels.ts";
import type { PolicyDraft } from "./use-draft.ts";
import type { PolicyResponse } from "./use-policy-calls.ts";

type Props = { policyKey: PolicyKey; policyResponse: PolicyResponse; draft: PolicyDraft };

/** Explains why the effective value of `policyKey` differs from its value in `draft`. */
export function OverrideNotes({ policyKey, policyResponse, draft }: Props): ReactNode {
  const lockingLayer = policyResponse.inherited.locks[policyKey];
  const ownValue = <Code>{describeValue(policyKey, draft.values[policyKey])}</Code>;
  const fileValue = <Code>{describeValue(policyKey, policyResponse.file[policyKey])}</Code>;
  return (
    <>
      {lockingLayer && policyKey in draft.values && (
        <OverrideNote icon={<Lock />}>
          The {lockingLayer} locks this key, so the value {ownValue} that is set here is ignored.
        </OverrideNote>
      )}
      {policyKey in policyResponse.file &&
        (lockingLayer ? (
          <OverrideNote icon={<Lock />}>
            The {lockingLayer} locks this key, so the value {fileValue} in {POLICY_FILE} is ignored.
          </OverrideNote>
        ) : (
          <OverrideNote icon={<FileCode />}>
            {POLICY_FILE} {isRuleListKey(policyKey) ? "adds" : "overrides this with"} {fileValue}
          </OverrideNote>
        ))}
    </>
  );
}

function OverrideNote({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-1.5 text-warning text-xs/5 [&>svg]:mt-0.75 [&>svg]:size-3.5">
      {icon}
      <span className="min-w-0">{children}</span>
    </p>
  );
}
