import { useMutation, useQueryClient } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { useCanWrite } from "#/components/lists/use-can-write.ts";
import { Button } from "#/components/ui/button.tsx";
import type { EventScope } from "./event-row.tsx";

export function RetryButton({
  repository,
  onRetry,
}: Pick<EventScope, "repository"> & { onRetry(): Promise<unknown> }): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  const retryMutation = useMutation({
    mutationFn: onRetry,
    onSuccess: () => void toast.success("Trying again"),
    onError: ({ message }) => void toast.error(message),
    onSettled: () => queryClient.invalidateQueries({ queryKey: api.activity.key() }),
  });
  if (!useCanWrite(repository)) return null;
  return (
    <Button
      size="sm"
      isPending={retryMutation.isPending}
      onClick={() => retryMutation.mutate()}
      className="relative"
    >
      {!retryMutation.isPending && <RotateCw />} Retry
    </Button>
  );
}
