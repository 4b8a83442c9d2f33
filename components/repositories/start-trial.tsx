"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { List, RowMetadata } from "#/components/ui/list.tsx";
import { PullStateBadge } from "#/components/ui/review-badges.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";

export function StartTrial({ repositoryId, label }: { repositoryId: number; label: string }): ReactNode {
  return (
    <FormDialog
      title="Choose pull requests to try"
      description="Nothing is posted to GitHub. The model calls are real, and count against the spending limits."
      trigger={<Button>{label}</Button>}
    >
      {(closeDialog) => <PullSelector repositoryId={repositoryId} closeDialog={closeDialog} />}
    </FormDialog>
  );
}

function PullSelector({
  repositoryId,
  closeDialog,
}: {
  repositoryId: number;
  closeDialog(): void;
}): ReactNode {
  const [api, queryClient] = [useApi().repositories.trial, useQueryClient()];
  const input = { repositoryId };
  const query = useQuery(api.candidates.queryOptions({ input }));
  const [selectedNumbers, setSelectedNumbers] = useState<number[] | null>(null);
  const pullNumbers =
    selectedNumbers ??
    query.data?.items.filter(({ isSuggested }) => isSuggested).map(({ number }) => number) ??
    [];
  const startMutation = useMutation(
    api.start.mutationOptions({
      onSuccess(trialResponse) {
        queryClient.setQueryData(api.get.queryKey({ input }), trialResponse);
        closeDialog();
      },
    }),
  );
  const togglePull = (number: number): void =>
    setSelectedNumbers(
      pullNumbers.includes(number)
        ? pullNumbers.filter((otherNumber) => otherNumber !== number)
        : [...pullNumbers, number],
    );
  return (
    <Form
      error={startMutation.error}
      onSubmit={() => startMutation.mutateAsync({ ...input, numbers: pullNumbers })}
    >
      <QueryBoundary query={query}>
        {({ items: candidatePulls, most: maxPullCount }) =>
          candidatePulls.length === 0 ? (
            <EmptyState title="No pull requests yet">Open one that is not a draft, and come back.</EmptyState>
          ) : (
            <List aria-label={`Up to ${maxPullCount} pull requests`}>
              {candidatePulls.map(({ number, title, author, state, createdAt }) => (
                <li key={number}>
                  <label className="flex items-center gap-3 px-3 py-2 has-enabled:cursor-pointer has-enabled:hover:bg-subtle">
                    <input
                      type="checkbox"
                      checked={pullNumbers.includes(number)}
                      disabled={pullNumbers.length >= maxPullCount && !pullNumbers.includes(number)}
                      onChange={() => togglePull(number)}
                      className="size-3.5 shrink-0"
                    />
                    <div className="min-w-0 flex-1">
                      <p className="truncate font-medium">{title}</p>
                      <RowMetadata>
                        <span>#{number}</span>
                        <span>{author}</span>
                        <RelativeTime date={createdAt} />
                      </RowMetadata>
                    </div>
                    <PullStateBadge state={state} />
                  </label>
                </li>
              ))}
            </List>
          )
        }
      </QueryBoundary>
      {pullNumbers.length === query.data?.most && (
        <p className="text-muted text-xs">That is as many as one trial takes.</p>
      )}
      <DialogFooter>
        <Button
          type="submit"
          variant="primary"
          disabled={pullNumbers.length === 0}
          isPending={startMutation.isPending}
        >
          Review {formatPlural(pullNumbers.length, "pull request")}
        </Button>
      </DialogFooter>
    </Form>
  );
}
