"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { List, ListRow, RowMetadata } from "#/components/ui/list.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

type PersonalToken = ApiOutputs["tokens"]["list"]["items"][number];

export function TokenList(): ReactNode {
  const query = useQuery(useApi().tokens.list.queryOptions());
  return (
    <QueryBoundary query={query}>
      {({ items: tokens }) =>
        tokens.length === 0 ? (
          <EmptyState icon={KeyRound} title="No tokens yet">
            Create one for each script, so that you can revoke it alone.
          </EmptyState>
        ) : (
          <List>
            {tokens.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
          </List>
        )
      }
    </QueryBoundary>
  );
}

function TokenRow({ token }: { token: PersonalToken }): ReactNode {
  const { name, hint: tokenSuffix, ceiling: maxLevel, lastUsedAt, expiresAt } = token;
  const hasExpired = expiresAt !== null && new Date(expiresAt) < new Date();
  return (
    <ListRow>
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className="flex items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          <Badge className="capitalize">{maxLevel}</Badge>
          {hasExpired && <Badge tone="warning">Expired</Badge>}
        </div>
        <RowMetadata>
          <span className="font-mono">trb_…{tokenSuffix}</span>
          <span>
            {lastUsedAt ? (
              <>
                Last used <RelativeTime date={lastUsedAt} />
              </>
            ) : (
              "Never used"
            )}
          </span>
          {!hasExpired && (
            <span>
              {expiresAt ? (
                <>
                  Expires <RelativeTime date={expiresAt} />
                </>
              ) : (
                "Does not expire"
              )}
            </span>
          )}
        </RowMetadata>
      </div>
      <RevokeTokenDialog token={token} />
    </ListRow>
  );
}

function RevokeTokenDialog({ token: { id, name } }: { token: PersonalToken }): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  async function revokeToken(): Promise<void> {
    await api.tokens.revoke.call({ tokenId: id });
    await queryClient.invalidateQueries({ queryKey: api.tokens.key() });
    toast.success("The token is revoked");
  }
  return (
    <ConfirmDialog
      title={`Revoke “${name}”?`}
      description="Whatever uses it loses access at once. This cannot be undone."
      trigger={
        <Button size="sm" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
      confirmLabel="Revoke token"
      onConfirm={revokeToken}
    />
  );
}
