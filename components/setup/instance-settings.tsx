"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { Button } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Field } from "#/components/ui/field.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { TagInput } from "#/components/ui/tag-input.tsx";
import { AccountsCard } from "./accounts-card.tsx";
import { AppCard } from "./app-card.tsx";
import { EventsCard } from "./events-card.tsx";
import { LimitFields, parseLimitValues } from "./limit-fields.tsx";
import { ModelCard } from "./model-card.tsx";
import { TrackersCard } from "./trackers-card.tsx";
import { type Instance, useInstance, useInstanceMutationHandlers } from "./use-instance.ts";

export function InstanceSettings(): ReactNode {
  return (
    <QueryBoundary query={useInstance()}>
      {(instance) => (
        <>
          <AccountsCard instance={instance} />
          <LimitsCard limits={instance.limits} />
          <ModelCard model={instance.model} />
          <TrackersCard />
          <AppCard instance={instance} />
          <EventsCard instance={instance} />
          <HostsCard allowedHosts={instance.allowedHosts} />
        </>
      )}
    </QueryBoundary>
  );
}

function LimitsCard({ limits }: Pick<Instance, "limits">): ReactNode {
  const saveMutation = useMutation(
    useApi().instance.setLimits.mutationOptions(useInstanceMutationHandlers("The limits are saved")),
  );
  const formId = useId();
  const [saveCount, setSaveCount] = useState(0);
  return (
    <SettingsCard
      id="limits"
      title="Spending limits"
      description="They hold for every account that has none of its own. A review that reaches one stops, and is never green."
      footer={
        <Button type="submit" form={formId} isPending={saveMutation.isPending}>
          Save limits
        </Button>
      }
    >
      <Form
        id={formId}
        error={saveMutation.error}
        onSubmit={(formValues) =>
          saveMutation
            .mutateAsync({ ...parseLimitValues(formValues), base: limits.stored })
            .then(() => setSaveCount(saveCount + 1))
        }
      >
        <LimitFields
          key={saveCount}
          values={limits.stored}
          inheritedLimits={limits.defaults}
          fixedLimits={limits.given}
        />
      </Form>
    </SettingsCard>
  );
}

function HostsCard({ allowedHosts }: Pick<Instance, "allowedHosts">): ReactNode {
  const saveMutation = useMutation(
    useApi().instance.setAllowedHosts.mutationOptions(useInstanceMutationHandlers("The hosts are saved")),
  );
  const [hostsDraft, setHostsDraft] = useState<{ base: string[]; hosts: string[] } | null>(null);
  const { base: baseHosts, hosts } = hostsDraft ?? { base: allowedHosts, hosts: allowedHosts };
  const formId = useId();
  return (
    <SettingsCard
      id="hosts"
      title="Notification hosts"
      description="Admins can send notifications only to public addresses, unless you allow a host here."
      footer={
        <Button type="submit" form={formId} isPending={saveMutation.isPending}>
          Save hosts
        </Button>
      }
    >
      <Form
        id={formId}
        error={saveMutation.error}
        onSubmit={() => saveMutation.mutateAsync({ base: baseHosts, hosts }).then(() => setHostsDraft(null))}
      >
        <Field
          label="Private hosts that are allowed"
          hint="A name or an IP address. Add a port to allow only that port."
          name="hosts"
          listItems={hosts}
        >
          <TagInput
            value={hosts}
            onChange={(hosts) => setHostsDraft({ base: baseHosts, hosts })}
            placeholder="chat.internal:8065"
          />
        </Field>
      </Form>
    </SettingsCard>
  );
}
