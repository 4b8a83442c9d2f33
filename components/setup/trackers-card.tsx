"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Form } from "#/components/forms/form.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { TagInput } from "#/components/ui/tag-input.tsx";
import { TRACKER_LABELS, TRACKER_NAMES, type TrackerName } from "#/lib/domain/tickets/ticket.ts";
import { PropertyList, PropertyRow, SourcePropertyRow } from "./property-list.tsx";
import { TrackerForm, type TrackersResponse, useTrackersUpdate } from "./tracker-form.tsx";

export function TrackersCard(): ReactNode {
  const query = useQuery(useApi().trackers.get.queryOptions());
  return <QueryBoundary query={query}>{(trackers) => <TrackerSettings trackers={trackers} />}</QueryBoundary>;
}

function TrackerSettings({ trackers }: { trackers: TrackersResponse }): ReactNode {
  const onSuccess = useTrackersUpdate("The accounts are saved");
  const saveMutation = useMutation(useApi().trackers.setAccounts.mutationOptions({ onSuccess }));
  const { stored: storedAccounts, environment: environmentAccounts } = trackers.accounts;
  const [accountsDraft, setAccountsDraft] = useState<{ base: string[]; accounts: string[] } | null>(null);
  const { base: baseAccounts, accounts } = accountsDraft ?? {
    base: storedAccounts,
    accounts: storedAccounts,
  };
  const formId = useId();
  return (
    <SettingsCard
      id="trackers"
      title="Ticket trackers"
      description="Reviews compare a change with the tickets that it names. Use read-only credentials. An admin selects the projects in each repository's policy."
      footer={
        <Button type="submit" form={formId} isPending={saveMutation.isPending}>
          Save accounts
        </Button>
      }
    >
      {TRACKER_NAMES.map((name) => (
        <TrackerSection key={name} name={name} trackers={trackers} />
      ))}
      <Form
        id={formId}
        error={saveMutation.error}
        onSubmit={() =>
          saveMutation.mutateAsync({ base: baseAccounts, accounts }).then(() => setAccountsDraft(null))
        }
      >
        <Field
          label="Other accounts that may read tickets"
          hint={`Always allowed: ${["the account that owns the App", ...environmentAccounts].join(", ")}.`}
          name="accounts"
          listItems={accounts}
        >
          <TagInput
            value={accounts}
            onChange={(accounts) => setAccountsDraft({ base: baseAccounts, accounts })}
          />
        </Field>
      </Form>
    </SettingsCard>
  );
}

function TrackerSection({ name, trackers }: { name: TrackerName; trackers: TrackersResponse }): ReactNode {
  const [api, label, { source }] = [useApi(), TRACKER_LABELS[name], trackers[name]];
  const onTrackerDeleted = useTrackersUpdate(`${label} is disconnected`);
  const testMutation = useMutation(api.trackers.test.mutationOptions());
  const testError = testMutation.error?.message ?? testMutation.data?.error;
  const editLabel = source ? "Replace" : "Connect";
  return (
    <section aria-label={label} className="space-y-3 border-b pb-4">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="mr-auto font-medium">{label}</h3>
        {source && (
          <Button
            size="sm"
            isPending={testMutation.isPending}
            onClick={() => testMutation.mutate({ tracker: name })}
          >
            Test connection
          </Button>
        )}
        {source !== "environment" && (
          <FormDialog title={`Connect ${label}`} trigger={<Button size="sm">{editLabel}</Button>}>
            {(closeDialog) => (
              <TrackerForm
                name={name}
                jira={trackers.jira}
                onSaved={() => {
                  testMutation.reset();
                  closeDialog();
                }}
              />
            )}
          </FormDialog>
        )}
        {source === "stored" && (
          <ConfirmDialog
            title={`Disconnect ${label}?`}
            description="The stored token is deleted, and later reviews read none of its tickets."
            trigger={<Button size="sm">Disconnect</Button>}
            confirmLabel={`Disconnect ${label}`}
            onConfirm={() =>
              api.trackers.delete.call({ tracker: name }).then(onTrackerDeleted).then(testMutation.reset)
            }
          />
        )}
      </div>
      <PropertyList>
        {name === "jira" && source && <PropertyRow label="URL">{trackers.jira.url}</PropertyRow>}
        <SourcePropertyRow label="Token" source={source} />
      </PropertyList>
      <div role="status" className="empty:-mt-3">
        {testError && <Notice tone="danger">{testError}</Notice>}
        {testMutation.data?.error === null && (
          <Notice tone="success">The connection to {label} works.</Notice>
        )}
      </div>
    </section>
  );
}
