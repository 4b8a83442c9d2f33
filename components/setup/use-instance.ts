import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type Instance = ApiOutputs["instance"]["get"];

export function useInstance(): UseQueryResult<Instance> {
  return useQuery(useApi().instance.get.queryOptions());
}

/** Returns mutation handlers that cache the updated instance and show `successMessage`, if it is set. */
export function useInstanceMutationHandlers(successMessage?: string): {
  onSuccess(instance: Instance): void;
  onError(error: RequestError): void;
} {
  const [api, queryClient] = [useApi(), useQueryClient()];
  return {
    onSuccess(instance) {
      queryClient.setQueryData(api.instance.get.queryKey(), instance);
      if (successMessage) toast.success(successMessage);
    },
    onError({ status }) {
      if (status === 409) queryClient.invalidateQueries({ queryKey: api.instance.get.key() });
    },
  };
}

export function formatSweepInterval({ sweepSeconds }: Instance["events"]): string {
  if (sweepSeconds === 1) return "every second";
  if (sweepSeconds === 60) return "every minute";
  return sweepSeconds % 60 === 0 ? `every ${sweepSeconds / 60} minutes` : `every ${sweepSeconds} seconds`;
}
