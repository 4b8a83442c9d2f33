"use client";

import { useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import type { PolicyKey } from "#/lib/domain/policy/schema.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type RepositoryOverrides = ApiOutputs["policy"]["account"]["overrides"]["items"][number];

/** Removes `policyKey` from the layer of each repository in `overrides`, as a new version of that layer. */
export function ResetOverrides({
  policyKey,
  overrides,
}: {
  policyKey: PolicyKey;
  overrides: RepositoryOverrides[];
}): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  async function resetOverrides(): Promise<void> {
    try {
      for (const { repository, versionId, values } of overrides) {
        const { [policyKey]: _, ...remainingValues } = values;
        await api.policy.repository.save
          .call({ repositoryId: repository.id, baseVersion: versionId, values: remainingValues })
          .catch((cause: RequestError) => {
            throw Object.assign(new Error(`${repository.name}: ${cause.message}`, { cause }), {
              status: cause.status,
            });
          });
      }
      toast.success(`${DESCRIPTOR_BY_KEY[policyKey].title} is reset`);
    } finally {
      for (const queryKey of [api.policy.key(), api.repositories.key()])
        void queryClient.invalidateQueries({ queryKey });
    }
  }
  const repositoriesLabel =
    overrides.length === 1 ? overrides[0]?.repository.name : `${overrides.length} repositories`;
  return (
    <ConfirmDialog
      title={`Reset ${policyKey} in ${repositoriesLabel}?`}
      description="The account's value then applies. This is saved as a version of each repository's policy, and can be undone there."
      confirmLabel="Reset"
      variant="primary"
      onConfirm={resetOverrides}
      trigger={
        <Button size="sm" className="ml-auto" aria-label={`Reset ${policyKey} in ${repositoriesLabel}`}>
          {overrides.length === 1 ? "Reset" : "Reset all"}
        </Button>
      }
    >
      <p className="wrap-anywhere">{overrides.map(({ repository }) => repository.name).join(", ")}</p>
    </ConfirmDialog>
  );
}
