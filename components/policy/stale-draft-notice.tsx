import type { ReactNode } from "react";
import { Notice } from "#/components/ui/notice.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { ChangeList } from "./change-list.tsx";
import type { PolicyDraft } from "./use-draft.ts";
import type { PolicyResponse } from "./use-policy-calls.ts";

/** Shows the changes saved since the base version of `draft`, and the conflicts that a rebase would overwrite. */
export function StaleDraftNotice({
  policyResponse,
  draft,
}: {
  policyResponse: PolicyResponse;
  draft: PolicyDraft;
}): ReactNode {
  const { concurrentChanges, conflictingKeys, addressStore } = draft;
  const conflictLabels = [
    ...conflictingKeys.map((key) => DESCRIPTOR_BY_KEY[key].title),
    ...addressStore.conflictingAddresses.map(({ name }) => `the URL of ${name}`),
  ];
  const title = concurrentChanges
    ? `${policyResponse.version?.author} saved a version while you were editing`
    : "A channel's URL was changed while you were editing";
  return (
    <div role="alert" className="max-h-[40vh] overflow-y-auto">
      <Notice tone="warning" title={title}>
        <ChangeList changes={concurrentChanges ?? []} />
        <p className="mt-1 text-xs">
          Nothing that you typed is lost.{" "}
          {conflictLabels.length > 0
            ? `You both changed ${conflictLabels.join(", ")}: yours would replace theirs.`
            : "The edits do not conflict, so both are kept."}
        </p>
      </Notice>
    </div>
  );
}
