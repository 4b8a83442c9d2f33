import {
  type UseMutationOptions,
  type UseQueryResult,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { Repository } from "./status.tsx";

export function useRepository(repositoryId: number): UseQueryResult<Repository> {
  return useQuery(useApi().repositories.get.queryOptions({ input: { repositoryId } }));
}

type RepositoryMutationHandlers = Pick<
  UseMutationOptions<Repository, Error, unknown>,
  "onSuccess" | "onError"
>;

/** Returns mutation handlers that cache the updated repository and show `successMessage`. */
export function useRepositoryMutationHandlers(successMessage: string): RepositoryMutationHandlers {
  const [api, queryClient] = [useApi(), useQueryClient()];
  return {
    onSuccess(repository) {
      queryClient.setQueryData(
        api.repositories.get.queryKey({ input: { repositoryId: repository.id } }),
        repository,
      );
      for (const queryKey of [api.repositories.list.key(), api.policy.key()])
        queryClient.invalidateQueries({ queryKey });
      toast.success(successMessage);
    },
    onError({ message }) {
      toast.error(message);
      for (const queryKey of [api.repositories.key(), api.policy.key()])
        queryClient.invalidateQueries({ queryKey });
    },
  };
}
