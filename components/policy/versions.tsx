"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { List, ListRow } from "#/components/ui/list.tsx";
import { Section } from "#/components/ui/page.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { listValueChanges } from "#/lib/domain/policy/edit.ts";
import { ChangeList } from "./change-list.tsx";
import type { PolicyCalls, PolicyResponse, PolicyVersion } from "./use-policy-calls.ts";

type VersionsProps = {
  policyCalls: PolicyCalls;
  policyResponse: PolicyResponse;
  refreshPolicy(savedResponse?: PolicyResponse): void;
};

export function Versions(props: VersionsProps): ReactNode {
  const { policyCalls, policyResponse } = props;
  const query = useInfiniteQuery({
    queryKey: [...policyCalls.key, "versions", policyResponse.version?.id],
    queryFn: ({ pageParam }) => policyCalls.versions({ cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor ?? undefined,
  });
  return (
    <Section
      id="versions"
      title="Versions"
      description={policyResponse.version ? "Every save, newest first." : "Nothing has been saved here yet."}
    >
      {policyResponse.version && (
        <QueryBoundary query={query}>
          {({ pages }) => (
            <List>
              {pages
                .flatMap(({ items }) => items)
                .map((version) => (
                  <ListRow key={version.id} className="items-start">
                    <div className="min-w-0 flex-1 space-y-1">
                      <p className="text-muted">
                        <span className="font-medium text-foreground">{version.author}</span>{" "}
                        {version.restores ? `restored version ${version.restores.number} as` : "saved"}{" "}
                        version {version.number} · <RelativeTime date={version.createdAt} />
                      </p>
                      <ChangeList changes={version.changes} />
                    </div>
                    {version.id === policyResponse.version?.id ? (
                      <Badge>Current</Badge>
                    ) : (
                      <RestoreVersionDialog version={version} {...props} />
                    )}
                  </ListRow>
                ))}
              {!query.hasNextPage && (
                <ListRow>
                  <p className="min-w-0 flex-1 text-muted">Before version 1, every key was inherited.</p>
                  <RestoreVersionDialog version={null} {...props} />
                </ListRow>
              )}
            </List>
          )}
        </QueryBoundary>
      )}
      {query.hasNextPage && (
        <Button size="sm" isPending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show older
        </Button>
      )}
    </Section>
  );
}

/** A null `version` is the empty layer before the first save. */
function RestoreVersionDialog({
  version,
  policyCalls,
  policyResponse,
  refreshPolicy,
}: VersionsProps & { version: PolicyVersion | null }): ReactNode {
  const changes = listValueChanges(policyResponse.values, version?.values ?? {});
  const versionLabel = version ? `version ${version.number}` : "the inherited policy";
  async function restoreVersion(): Promise<void> {
    const baseVersion = policyResponse.version?.id ?? null;
    const request = version
      ? policyCalls.restore({ versionId: version.id, baseVersion })
      : policyCalls.save({ baseVersion, values: {}, addresses: [] });
    await request.then(refreshPolicy, (error) => {
      refreshPolicy();
      throw error;
    });
    toast.success(`Restored ${versionLabel}`);
  }
  if (!policyResponse.canEdit || changes.length === 0) return null;
  return (
    <ConfirmDialog
      title={`Restore ${versionLabel}?`}
      description="It is saved as a new version, with these changes."
      trigger={
        <Button size="sm" aria-label={`Restore ${versionLabel}`}>
          Restore
        </Button>
      }
      confirmLabel="Restore"
      variant="primary"
      onConfirm={restoreVersion}
    >
      <ChangeList changes={changes} />
    </ConfirmDialog>
  );
}
