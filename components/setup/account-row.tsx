"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Form } from "#/components/forms/form.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Avatar } from "#/components/ui/avatar.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import { ListRow } from "#/components/ui/list.tsx";
import type { SpendingLimits } from "#/lib/domain/policy/limits.ts";
import { EnvironmentBadge } from "./credential-fields.tsx";
import { LimitFields, parseLimitValues } from "./limit-fields.tsx";
import { type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

type Props = { account: Instance["accounts"][number]; inheritedLimits: SpendingLimits };

const INSTALLATION_LABELS = { active: "Installed", suspended: "Suspended on GitHub", none: "Not installed" };

export function AccountRow({ account, inheritedLimits }: Props): ReactNode {
  const { id, login, allowedBy, installation, limits } = account;
  const [api, handlers] = [useApi(), useInstanceMutationHandlers()];
  const allowMutation = useMutation(
    api.instance.allowAccount.mutationOptions({
      ...handlers,
      onError: ({ message }) => toast.error(message),
    }),
  );
  const accountIdOrLogin = String(id ?? login);
  const monthlyLimitUsd = limits.max_usd_per_month ?? inheritedLimits.max_usd_per_month ?? 0;
  return (
    <ListRow className="flex-wrap gap-y-1">
      <Avatar login={login} />
      <div className="min-w-0 flex-1 basis-24">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere font-medium">{login}</span>
          {allowedBy === "app" && <Badge>Owns the App</Badge>}
          {allowedBy === "environment" && <EnvironmentBadge />}
          {!allowedBy && <Badge tone="warning">Waiting</Badge>}
        </div>
        <p className="text-muted text-xs">
          {INSTALLATION_LABELS[installation]}
          {allowedBy && ` · ${formatDollars(monthlyLimitUsd)} a month`}
        </p>
      </div>
      <div className="ml-auto flex gap-1">
        {allowedBy === "stored" && (
          <ConfirmDialog
            title={`Stop working for ${login}?`}
            description="Its pull requests are no longer reviewed, and its history is hidden until you allow it again."
            trigger={
              <Button variant="ghost" size="sm" aria-label={`Remove ${login}`}>
                Remove
              </Button>
            }
            confirmLabel="Remove account"
            onConfirm={() =>
              api.instance.disallowAccount.call({ name: accountIdOrLogin }).then(handlers.onSuccess)
            }
          />
        )}
        {allowedBy && id && (
          <AccountLimits accountId={id} account={account} inheritedLimits={inheritedLimits} />
        )}
        {!allowedBy && (
          <Button
            variant="primary"
            size="sm"
            aria-label={`Allow ${login}`}
            isPending={allowMutation.isPending}
            onClick={() => allowMutation.mutate({ name: accountIdOrLogin })}
          >
            Allow
          </Button>
        )}
      </div>
    </ListRow>
  );
}

type LimitsProps = Props & { accountId: number };

function AccountLimits(props: LimitsProps): ReactNode {
  const { login } = props.account;
  return (
    <FormDialog
      title={`Spending limits of ${login}`}
      description="Leave one blank to follow the instance's."
      trigger={
        <Button size="sm" aria-label={`Limits of ${login}`}>
          Limits
        </Button>
      }
    >
      {(closeDialog) => <AccountLimitsForm {...props} onSaved={closeDialog} />}
    </FormDialog>
  );
}

function AccountLimitsForm({
  accountId,
  account,
  inheritedLimits,
  onSaved,
}: LimitsProps & { onSaved(): void }): ReactNode {
  const saveMutation = useMutation(
    useApi().instance.setAccountLimits.mutationOptions(useInstanceMutationHandlers("The limits are saved")),
  );
  return (
    <Form
      error={saveMutation.error}
      onSubmit={(formValues) =>
        saveMutation
          .mutateAsync({ accountId, ...parseLimitValues(formValues), base: account.limits })
          .then(onSaved)
      }
    >
      <LimitFields values={account.limits} inheritedLimits={inheritedLimits} />
      <DialogFooter>
        <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
          Save
        </Button>
      </DialogFooter>
    </Form>
  );
}
