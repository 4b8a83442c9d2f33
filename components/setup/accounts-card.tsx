"use client";

import { useMutation } from "@tanstack/react-query";
import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { Button, getButtonClass } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input } from "#/components/ui/input.tsx";
import { List } from "#/components/ui/list.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { AccountRow } from "./account-row.tsx";
import { type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

export function AccountsCard({ instance: { accounts, app, limits } }: { instance: Instance }): ReactNode {
  const allowMutation = useMutation(
    useApi().instance.allowAccount.mutationOptions(useInstanceMutationHandlers("The account is allowed")),
  );
  const inheritedLimits = { ...limits.defaults, ...limits.stored, ...limits.given };
  return (
    <SettingsCard
      id="accounts"
      title="Accounts"
      description="Tribunal works for the App's owner and for those you allow. Others that install it wait here."
      footer={
        app.profile && (
          <a href={`${app.profile.url}/installations/new`} className={getButtonClass({})}>
            Install on GitHub <ArrowUpRight />
          </a>
        )
      }
    >
      {!app.profile && (
        <Notice tone="warning">
          GitHub has not said who owns the App, so its owner may show as waiting.
        </Notice>
      )}
      {accounts.length > 0 && (
        <List>
          {accounts.map((account) => (
            <AccountRow
              key={account.id ?? account.login}
              account={account}
              inheritedLimits={inheritedLimits}
            />
          ))}
        </List>
      )}
      <Form
        shouldResetOnSuccess
        error={allowMutation.error}
        onSubmit={({ name = "" }) => allowMutation.mutateAsync({ name })}
      >
        <Field label="Allow an account before it installs" name="name">
          <div className="flex gap-2">
            <Input
              name="name"
              required
              placeholder="Organization or user"
              autoCapitalize="none"
              className="max-w-64"
            />
            <Button type="submit" isPending={allowMutation.isPending}>
              Add
            </Button>
          </div>
        </Field>
      </Form>
    </SettingsCard>
  );
}
