"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { describeError } from "#/components/forms/issues.ts";
import { ModeChoice } from "#/components/policy/mode-choice.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { MAX_BULK_REPOSITORIES } from "#/lib/server/api/routers/repositories/bulk-limit.ts";
import type { Repository } from "./status.tsx";

export const BULK_ACTIONS = {
  connect: { label: "Connect", description: "Each keeps its current mode unless you choose one." },
  set_mode: {
    label: "Change mode",
    description: "Open pull requests that have a review are evaluated again in the new mode.",
  },
  pause: {
    label: "Pause",
    description:
      "No review, response or merge starts until you resume. A new commit's check is set to action required.",
  },
  resume: { label: "Resume", description: "What was pushed or requested during the pause is reviewed." },
};

export type BulkAction = keyof typeof BULK_ACTIONS;

type Props = {
  action: BulkAction;
  repositories: Repository[];
  onUpdated(ids: number[]): void;
  onDone(): void;
};

type UpdateFailure = { repository: Repository; message: string };

/** Applies `action` to `repositories`. After a partial failure, the form stays open to retry the failed updates. */
export function BulkForm({ action, repositories, onUpdated, onDone }: Props): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  const [targetRepositories] = useState(repositories);
  const [mode, setMode] = useState<Repository["mode"] | null>(null);
  const [failures, setFailures] = useState<UpdateFailure[] | null>(null);

  async function updateRepositories(remainingRepositories: Repository[]): Promise<UpdateFailure[]> {
    const newFailures: UpdateFailure[] = [];
    for (let startIndex = 0; startIndex < remainingRepositories.length; startIndex += MAX_BULK_REPOSITORIES) {
      const batch = remainingRepositories.slice(startIndex, startIndex + MAX_BULK_REPOSITORIES);
      const { results } = await api.repositories.bulkUpdate.call({
        action,
        mode: mode ?? undefined,
        repositoryIds: batch.map(({ id }) => id),
      });
      onUpdated(results.flatMap(({ repositoryId, error }) => (error ? [] : repositoryId)));
      for (const repository of batch) {
        const error = results.find(({ repositoryId }) => repositoryId === repository.id)?.error;
        if (error) newFailures.push({ repository, message: describeError(error) });
      }
    }
    return newFailures;
  }
  const updateMutation = useMutation({
    mutationFn: updateRepositories,
    onSuccess(newFailures) {
      if (newFailures.length > 0) return setFailures(newFailures);
      toast.success(`${targetRepositories.length} of ${targetRepositories.length} updated`);
      onDone();
    },
    onSettled() {
      for (const queryKey of [api.repositories.key(), api.policy.key()])
        void queryClient.invalidateQueries({ queryKey });
    },
  });

  return (
    <Form
      error={updateMutation.error}
      onSubmit={() =>
        updateMutation.mutateAsync(failures?.map(({ repository }) => repository) ?? targetRepositories)
      }
    >
      {failures ? (
        <Notice
          tone="danger"
          title={`${targetRepositories.length - failures.length} of ${targetRepositories.length} updated. These were not:`}
        >
          <ul className="mt-1 space-y-1">
            {failures.map(({ repository, message }) => (
              <li key={repository.id}>
                <span className="font-medium">{formatFullName(repository)}:</span> {message}
              </li>
            ))}
          </ul>
        </Notice>
      ) : (
        <p className="wrap-anywhere">{targetRepositories.map(formatFullName).join(", ")}</p>
      )}
      {(action === "connect" || action === "set_mode") && (
        <ModeChoice value={mode} onChange={setMode} disabled={failures !== null} />
      )}
      <DialogFooter closeLabel={failures ? "Done" : "Cancel"}>
        <Button
          type="submit"
          variant="primary"
          disabled={action === "set_mode" && mode === null}
          isPending={updateMutation.isPending}
        >
          {failures ? "Retry" : BULK_ACTIONS[action].label}
        </Button>
      </DialogFooter>
    </Form>
  );
}

function formatFullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}
