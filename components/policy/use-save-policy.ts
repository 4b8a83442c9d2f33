import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import type { RequestError } from "#/components/data/query-client.ts";
import { isIssueInField } from "#/components/forms/issues.ts";
import type { FieldProblem } from "#/lib/domain/policy/edit.ts";
import { isSameValue } from "#/lib/domain/policy/merge-lists.ts";
import { POLICY_KEYS } from "#/lib/domain/policy/schema.ts";
import type { PolicyDraft, PolicySubmission } from "./use-draft.ts";
import type { PolicyCalls, PolicyResponse } from "./use-policy-calls.ts";

export type SaveMutation = UseMutationResult<PolicyResponse, RequestError, PolicySubmission>;

export function useSavePolicy(
  policyCalls: PolicyCalls,
  draft: PolicyDraft,
  refreshPolicy: (savedResponse?: PolicyResponse) => void,
): SaveMutation {
  return useMutation({
    mutationFn: policyCalls.save,
    onSuccess(savedResponse, submission) {
      refreshPolicy(savedResponse);
      draft.applySave(submission, savedResponse);
      toast.success("The policy is saved");
    },
    onError: () => refreshPolicy(),
  });
}

/** Returns the validation issues of the last save, for the keys that have not been edited since. */
export function listRejectedValues(
  { error, variables }: SaveMutation,
  { values }: PolicyDraft,
): FieldProblem[] {
  const unchangedKeys = POLICY_KEYS.filter((key) => isSameValue(values[key], variables?.values[key]));
  return (error?.data?.issues ?? [])
    .filter((issue) => unchangedKeys.some((key) => isIssueInField(issue, `values.${key}`)))
    .map(({ field, message }) => ({ field: field.slice("values.".length), message }));
}
