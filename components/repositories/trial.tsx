"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Section } from "#/components/ui/page.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { StartTrial } from "./start-trial.tsx";
import type { Repository } from "./status.tsx";
import { TrialResults } from "./trial-results.tsx";

const POLL_INTERVAL_MS = 1000;

export function Trial({ repository }: { repository: Repository }): ReactNode {
  const [api, queryClient] = [useApi().repositories.trial, useQueryClient()];
  const input = { repositoryId: repository.id };
  const query = useQuery(
    api.get.queryOptions({
      input,
      refetchInterval: ({ state }) => state.data?.trial?.isActive === true && POLL_INTERVAL_MS,
    }),
  );
  const stopMutation = useMutation(
    api.stop.mutationOptions({
      onSuccess: (trialResponse) => queryClient.setQueryData(api.get.queryKey({ input }), trialResponse),
      onError: ({ message }) => toast.error(message),
    }),
  );
  const canStart = repository.level === "admin" && repository.status !== "removed";
  const latestTrial = query.data?.trial;
  if (!latestTrial && !canStart) return null;

  const actionButton = latestTrial?.isActive ? (
    <Button isPending={stopMutation.isPending} onClick={() => stopMutation.mutate(input)}>
      Stop
    </Button>
  ) : (
    <StartTrial repositoryId={repository.id} label={latestTrial ? "New trial" : "Choose pull requests"} />
  );
  return (
    <Section
      title={repository.status === "new" ? "Try it first" : "Trial"}
      description="Real reviews that post nothing and notify nobody."
      actions={latestTrial && canStart && actionButton}
    >
      <QueryBoundary query={query}>
        {({ trial }) =>
          trial ? (
            <TrialResults trial={trial} limitUsd={repository.month.limitUsd} />
          ) : (
            <EmptyState
              icon={FlaskConical}
              title="See what it finds, and what it costs"
              action={actionButton}
            >
              Review a few recent pull requests, merged ones too, and get a forecast for the month.
            </EmptyState>
          )
        }
      </QueryBoundary>
    </Section>
  );
}
