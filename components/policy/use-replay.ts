import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useDebounced } from "#/components/ui/use-debounced.ts";
import { validatePolicyValues } from "#/lib/domain/policy/edit.ts";
import { isSameValue } from "#/lib/domain/policy/merge-lists.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";
import type { PolicyDraft } from "./use-draft.ts";
import type { PolicyCalls, PolicyReplay } from "./use-policy-calls.ts";

const DECISION_KEYS: PolicyKey[] = ["severity_rules", "block_at_p1", "settle_from_iteration", "locked_keys"];

/** Returns null if `draft` is invalid or changes none of `DECISION_KEYS`. */
export function useReplay(policyCalls: PolicyCalls, draft: PolicyDraft): UseQueryResult<PolicyReplay> | null {
  const values = useDebounced(
    Object.fromEntries(
      Object.entries(draft.values).filter(([key]) =>
        DECISION_KEYS.some((decisionKey) => decisionKey === key),
      ),
    ),
  );
  const changes = draft.changes.filter(({ key }) => DECISION_KEYS.includes(key));
  // Until the first debounce ends, `values` still holds the saved values.
  const isEnabled =
    changes.some(({ key, before: oldValue }) => !isSameValue(oldValue, values[key])) &&
    validatePolicyValues(values).ok;
  const query = useQuery({
    queryKey: [...policyCalls.key, "replay", draft.baseVersion, values],
    queryFn: () => policyCalls.replay({ values }),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    enabled: isEnabled,
  });
  return isEnabled ? query : null;
}
