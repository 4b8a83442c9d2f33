"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { ModeChoice } from "#/components/policy/mode-choice.tsx";
import type { PolicyResponse } from "#/components/policy/use-policy-calls.ts";
import { Button } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Switch } from "#/components/ui/choice.tsx";
import { Field } from "#/components/ui/field.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { describeEnabledFeatures, type Repository } from "./status.tsx";
import { useRepositoryMutationHandlers } from "./use-repository.ts";

type ConnectionSettings = Partial<Pick<Repository, "mode" | "respond" | "merge">>;

export function ConnectCard({ repository }: { repository: Repository }): ReactNode {
  const query = useQuery(
    useApi().policy.repository.get.queryOptions({ input: { repositoryId: repository.id } }),
  );
  return (
    <QueryBoundary query={query}>
      {(policyResponse) => <ConnectForm repository={repository} policyResponse={policyResponse} />}
    </QueryBoundary>
  );
}

function ConnectForm({
  repository,
  policyResponse,
}: {
  repository: Repository;
  policyResponse: PolicyResponse;
}): ReactNode {
  const { id, status } = repository;
  const { policy, locks } = policyResponse.effective;
  const [changedSettings, setChangedSettings] = useState<ConnectionSettings>({});
  const effectivePolicy = { ...policy, ...changedSettings };
  const connectMutation = useMutation(
    useApi().repositories.connect.mutationOptions(
      useRepositoryMutationHandlers("The repository is connected"),
    ),
  );
  const isObserving = effectivePolicy.mode === "observe";
  return (
    <SettingsCard
      title={status === "new" ? "Connect this repository" : "Connect it again"}
      description={
        status === "new"
          ? `Choose what Tribunal may do here. Until then it ${describeEnabledFeatures(repository).toLowerCase()}.`
          : "Tribunal does nothing here now. Its history and policy are kept."
      }
      footer={
        <>
          <p className="min-w-0 flex-1 basis-56 text-muted text-xs">
            What you leave unchanged follows the account. Pull requests that are already open are reviewed on
            their next push, or on request.
          </p>
          <Button
            variant="primary"
            isPending={connectMutation.isPending}
            onClick={() =>
              connectMutation.mutate({
                repositoryId: id,
                baseVersion: policyResponse.version?.id ?? null,
                ...changedSettings,
              })
            }
          >
            Connect
          </Button>
        </>
      }
    >
      <ModeChoice
        value={effectivePolicy.mode}
        disabled={"mode" in locks}
        onChange={(mode) => setChangedSettings(mode === "observe" ? { mode } : { ...changedSettings, mode })}
      />
      {locks.mode && <p className="text-muted text-xs">The mode is locked by the {locks.mode}.</p>}
      {(["respond", "merge"] as const).map((key) => (
        <Field
          key={key}
          isInline
          label={DESCRIPTOR_BY_KEY[key].title}
          hint={
            isObserving
              ? "Not while observing."
              : locks[key]
                ? `Locked by the ${locks[key]}.`
                : DESCRIPTOR_BY_KEY[key].description
          }
        >
          <Switch
            checked={effectivePolicy[key] && !isObserving}
            disabled={isObserving || key in locks}
            onCheckedChange={(isChecked) => setChangedSettings({ ...changedSettings, [key]: isChecked })}
          />
        </Field>
      ))}
    </SettingsCard>
  );
}
