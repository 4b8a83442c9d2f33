"use client";

import type { ReactNode } from "react";
import { isIssueInField } from "#/components/forms/issues.ts";
import { Button } from "#/components/ui/button.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { Notice } from "#/components/ui/notice.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { validatePolicyValues } from "#/lib/domain/policy/edit.ts";
import { AnchorLink } from "./panel-navigation.tsx";
import { summarizeReplay } from "./replay-panel.tsx";
import { StaleDraftNotice } from "./stale-draft-notice.tsx";
import type { PolicyDraft } from "./use-draft.ts";
import { listInvalidKeys } from "./use-draft.ts";
import type { PolicyReplay, PolicyResponse } from "./use-policy-calls.ts";
import type { SaveMutation } from "./use-save-policy.ts";

type SaveBarProps = {
  policyResponse: PolicyResponse;
  draft: PolicyDraft;
  saveMutation: SaveMutation;
  replay?: PolicyReplay;
};

const LINK_CLASS = "underline decoration-current/40 underline-offset-2";

export function SaveBar({ policyResponse, draft, saveMutation, replay }: SaveBarProps): ReactNode {
  const { baseVersion, values, changedKeys, concurrentChanges, addressStore } = draft;
  if (changedKeys.length === 0) return null;

  const [invalidKeyDescriptor] = listInvalidKeys(draft).map((key) => DESCRIPTOR_BY_KEY[key]);
  const isStale =
    !saveMutation.isPending && (concurrentChanges !== null || addressStore.conflictingAddresses.length > 0);
  const isErrorAtFields = saveMutation.error?.data?.issues?.every((issue) => isIssueInField(issue, "values"));
  return (
    <section
      aria-label="Unsaved changes"
      className="sticky bottom-4 z-10 space-y-3 rounded-lg border bg-raised p-3 shadow-overlay"
    >
      {isStale ? (
        <StaleDraftNotice policyResponse={policyResponse} draft={draft} />
      ) : (
        saveMutation.error && !isErrorAtFields && <Notice tone="danger">{saveMutation.error.message}</Notice>
      )}
      <div className="flex flex-wrap items-center justify-end gap-x-2 gap-y-2">
        <p aria-live="polite" className="mr-auto flex flex-wrap gap-x-3 pl-1">
          <span className="font-medium">{formatPlural(changedKeys.length, "unsaved change")}</span>
          {invalidKeyDescriptor && (
            <AnchorLink anchor={invalidKeyDescriptor.name} className={`${LINK_CLASS} text-danger`}>
              Check {invalidKeyDescriptor.title}
            </AnchorLink>
          )}
          {replay && !invalidKeyDescriptor && (
            <AnchorLink anchor="replay" className={`${LINK_CLASS} text-muted`}>
              {summarizeReplay(replay)}
            </AnchorLink>
          )}
        </p>
        <Button
          disabled={saveMutation.isPending}
          onClick={() => {
            saveMutation.reset();
            draft.discard();
          }}
        >
          Discard
        </Button>
        {isStale ? (
          <Button
            key="rebase"
            variant="primary"
            onClick={() => {
              saveMutation.reset();
              draft.rebase();
            }}
          >
            Put my changes on top
          </Button>
        ) : (
          <Button
            key="save"
            variant="primary"
            disabled={!validatePolicyValues(values).ok}
            isPending={saveMutation.isPending}
            onClick={() =>
              saveMutation.mutate({ baseVersion, values, addresses: addressStore.pendingAddresses })
            }
          >
            Save
          </Button>
        )}
      </div>
    </section>
  );
}
