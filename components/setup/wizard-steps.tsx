"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { signInWithGitHub } from "#/components/data/session-actions.ts";
import { Form } from "#/components/forms/form.tsx";
import { Button, getButtonClass } from "#/components/ui/button.tsx";
import { Field } from "#/components/ui/field.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import { Notice } from "#/components/ui/notice.tsx";
import { TextLink } from "#/components/ui/text.tsx";
import { DollarInput, parseLimitValues } from "./limit-fields.tsx";
import { type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

type Props = { instance: Instance };

export function SignInStep({ instance: { owner }, hasFailed }: Props & { hasFailed: boolean }): ReactNode {
  return (
    <form action={signInWithGitHub} className="space-y-4">
      {hasFailed && <Notice tone="danger">Signing in did not finish. Nothing is lost, so try again.</Notice>}
      {owner && <Notice tone="warning">{owner} owns this instance now, and will be replaced.</Notice>}
      <input type="hidden" name="next" value="/setup/claim" />
      <Button type="submit" variant="primary">
        Continue with GitHub
      </Button>
    </form>
  );
}

export function LimitStep({ instance: { limits } }: Props): ReactNode {
  const saveMutation = useMutation(
    useApi().instance.setLimits.mutationOptions(useInstanceMutationHandlers()),
  );
  const effectiveLimits = { ...limits.defaults, ...limits.stored, ...limits.given };
  const { max_usd_per_pull: pullLimitUsd = 0, max_usd_per_iteration: iterationLimitUsd = 0 } =
    effectiveLimits;
  return (
    <Form
      error={saveMutation.error}
      onSubmit={(formValues) =>
        saveMutation.mutateAsync({ ...limits.stored, ...parseLimitValues(formValues), base: limits.stored })
      }
    >
      <Field
        label="Monthly limit for each account"
        hint={`A pull request also stops at ${formatDollars(pullLimitUsd)}, and an iteration at ${formatDollars(iterationLimitUsd)}. You can change all three later.`}
        name="max_usd_per_month"
      >
        <DollarInput
          name="max_usd_per_month"
          required
          autoFocus
          defaultValue={effectiveLimits.max_usd_per_month}
        />
      </Field>
      <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
        Set the limit
      </Button>
    </Form>
  );
}

export function InstallStep({ instance: { app, accounts } }: Props): ReactNode {
  const pendingLogins = accounts.filter(({ allowedBy }) => !allowedBy).map(({ login }) => login);
  if (!app.profile)
    return <Notice tone="warning">GitHub is not responding. Reload this page in a moment.</Notice>;
  return (
    <>
      {pendingLogins.length > 0 && (
        <Notice tone="warning">
          Installed, but <TextLink href="/settings/instance#accounts">not yet allowed</TextLink>:{" "}
          {pendingLogins.join(", ")}.
        </Notice>
      )}
      <a href={`${app.profile.url}/installations/new`} className={getButtonClass({ variant: "primary" })}>
        Install on GitHub
      </a>
    </>
  );
}
