import { useQuery } from "@tanstack/react-query";
import { useApi } from "#/components/data/client.tsx";
import { hasAccessLevel } from "#/lib/domain/access/levels.ts";

/** Whether to render write controls for `repository`. If it is null, only the instance's owner can write. */
export function useCanWrite(repository: { id: number } | null): boolean {
  const { data: viewer } = useQuery(useApi().me.queryOptions());
  if (!repository) return viewer?.isOwner ?? false;
  return hasAccessLevel(viewer?.repositories.find(({ id }) => id === repository.id)?.level, "write");
}
