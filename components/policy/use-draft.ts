import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { type AddressStore, useAddresses } from "#/components/channels/use-addresses.ts";
import type { PendingAddress } from "#/components/channels/use-pending-addresses.ts";
import { useApi } from "#/components/data/client.tsx";
import { isIssueInField } from "#/components/forms/issues.ts";
import {
  type FieldProblem,
  listValueChanges,
  type PolicyValues,
  type ValueChange,
  validatePolicyValues,
} from "#/lib/domain/policy/edit.ts";
import { rebaseValues } from "#/lib/domain/policy/rebase.ts";
import { POLICY_KEYS, type PolicyKey } from "#/lib/domain/policy/schema.ts";
import type { PolicyResponse, PolicyScope } from "./use-policy-calls.ts";

/** `base` is the layer at `baseVersion`. `values` is unvalidated input. */
type DraftState = { baseVersion: number | null; base: PolicyValues; values: PolicyValues };

export type PolicySubmission = Pick<DraftState, "baseVersion" | "values"> & { addresses: PendingAddress[] };

export type PolicyDraft = Pick<DraftState, "baseVersion" | "values"> & {
  changes: ValueChange[];
  /** The keys with unsaved changes. It includes `notify` even if only a channel's URL has changed. */
  changedKeys: PolicyKey[];
  problems: FieldProblem[];
  /** The changes that another user saved after `baseVersion`, or null if there are none. */
  concurrentChanges: ValueChange[] | null;
  /** The keys where `rebase` would replace a change in `concurrentChanges`. */
  conflictingKeys: PolicyKey[];
  addressStore: AddressStore;
  /** Sets `key` to `value`. An undefined `value` resets `key` to its inherited value. */
  set(key: PolicyKey, value: unknown): void;
  /** Applies the changes to the newest version, and merges lists by item. */
  rebase(): void;
  /** Retains only the edits that were made while `submission` was being saved. */
  applySave(submission: PolicySubmission, savedResponse: PolicyResponse): void;
  discard(): void;
};

/** Stores the draft in sessionStorage, keyed by user and scope, so that it survives reloads and navigation. */
export function useDraft({ kind, id }: PolicyScope, policyResponse: PolicyResponse): PolicyDraft {
  const userId = useQuery(useApi().me.queryOptions()).data?.id;
  const storageKey = `policy-draft:${userId}:${kind}:${id}`;
  const [draftState, setDraftState] = useState<DraftState | null>(null);
  useEffect(() => {
    if (policyResponse.canEdit) setDraftState(JSON.parse(sessionStorage.getItem(storageKey) ?? "null"));
  }, [storageKey, policyResponse.canEdit]);

  const latestVersion = { baseVersion: policyResponse.version?.id ?? null, base: policyResponse.values };
  const {
    baseVersion,
    base: baseValues,
    values,
  } = draftState ?? { ...latestVersion, values: policyResponse.values };
  const changes = listValueChanges(baseValues, values);
  const validation = useMemo(() => validatePolicyValues(values), [values]);
  const addressStore = useAddresses({ kind, id }, storageKey, values.notify ?? [], policyResponse.canEdit);
  const rebaseResult = rebaseValues(
    { base: baseValues, ours: values, theirs: policyResponse.values },
    policyResponse.inherited.policy,
  );

  function storeDraftState(nextState: DraftState | null): void {
    const storedState =
      nextState && listValueChanges(nextState.base, nextState.values).length > 0 ? nextState : null;
    sessionStorage.setItem(storageKey, JSON.stringify(storedState));
    setDraftState(storedState);
  }

  return {
    baseVersion,
    values,
    changes,
    changedKeys: [
      ...new Set([
        ...changes.map(({ key }) => key),
        ...addressStore.pendingAddresses.map(() => "notify" as const),
      ]),
    ],
    problems: validation.ok ? [] : validation.problems,
    concurrentChanges:
      baseVersion === latestVersion.baseVersion ? null : listValueChanges(baseValues, policyResponse.values),
    conflictingKeys: rebaseResult.conflicts,
    addressStore,
    set(key, value) {
      const { [key]: _, ...otherValues } = values;
      if (key === "notify" && value === undefined) addressStore.discardPendingAddresses();
      storeDraftState({
        baseVersion,
        base: baseValues,
        values: value === undefined ? otherValues : { ...otherValues, [key]: value },
      });
    },
    rebase() {
      addressStore.rebasePendingAddresses();
      storeDraftState({ ...latestVersion, values: rebaseResult.values });
    },
    applySave(submission, savedResponse) {
      addressStore.removeSavedAddresses(submission.addresses);
      const layers = { base: submission.values, ours: values, theirs: savedResponse.values };
      storeDraftState({
        baseVersion: savedResponse.version?.id ?? null,
        base: savedResponse.values,
        values: rebaseValues(layers, savedResponse.inherited.policy).values,
      });
    },
    discard() {
      addressStore.discardPendingAddresses();
      storeDraftState(null);
    },
  };
}

export function listInvalidKeys({ problems }: PolicyDraft): PolicyKey[] {
  return POLICY_KEYS.filter((key) => problems.some((problem) => isIssueInField(problem, key)));
}
