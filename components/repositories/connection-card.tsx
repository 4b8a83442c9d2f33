"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { List, ListRow } from "#/components/ui/list.tsx";
import { Section } from "#/components/ui/page.tsx";
import type { Repository } from "./status.tsx";
import { useRepositoryMutationHandlers } from "./use-repository.ts";

export function ConnectionCard({
  repository: { id, owner, name, status },
}: {
  repository: Repository;
}): ReactNode {
  const repositoriesApi = useApi().repositories;
  const pauseMutation = useMutation(
    repositoriesApi.pause.mutationOptions(useRepositoryMutationHandlers("Tribunal is paused here")),
  );
  const disconnectMutation = useMutation(
    repositoriesApi.disconnect.mutationOptions({
      onSuccess: useRepositoryMutationHandlers("The repository is disconnected").onSuccess,
    }),
  );
  return (
    <Section title="Stop reviewing">
      <List>
        {status !== "paused" && (
          <ActionRow
            title="Pause"
            description="Start no review, response or merge until you resume. A push still withdraws an approval. The check of an unreviewed commit becomes “action required”, which blocks the merge where the check is required."
          >
            <Button
              isPending={pauseMutation.isPending}
              onClick={() => pauseMutation.mutate({ repositoryId: id })}
            >
              Pause
            </Button>
          </ActionRow>
        )}
        <ActionRow
          title="Disconnect"
          description="Take back what Tribunal has decided on open pull requests, and leave. History and policy stay."
        >
          <ConfirmDialog
            title={`Disconnect ${owner}/${name}?`}
            trigger={<Button variant="danger">Disconnect</Button>}
            confirmLabel="Disconnect"
            onConfirm={() => disconnectMutation.mutateAsync({ repositoryId: id })}
          >
            <ul className="list-disc space-y-1 pl-5 text-muted">
              <li>Running reviews stop, and no new one starts.</li>
              <li>
                On open pull requests, Tribunal's approvals and change requests are dismissed and its check is
                cancelled.
              </li>
              <li>
                If a branch requires that check, nothing can merge there until you lift the requirement on
                GitHub.
              </li>
            </ul>
          </ConfirmDialog>
        </ActionRow>
      </List>
    </Section>
  );
}

export function ResumeButton({ repositoryId }: { repositoryId: number }): ReactNode {
  const resumeMutation = useMutation(
    useApi().repositories.resume.mutationOptions(useRepositoryMutationHandlers("Tribunal has resumed")),
  );
  return (
    <Button
      variant="primary"
      isPending={resumeMutation.isPending}
      onClick={() => resumeMutation.mutate({ repositoryId })}
    >
      Resume
    </Button>
  );
}

function ActionRow({
  title,
  description,
  children,
}: {
  title: string;
  description: string;
  children: ReactNode;
}): ReactNode {
  return (
    <ListRow className="gap-x-6">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs">{description}</p>
      </div>
      {children}
    </ListRow>
  );
}
