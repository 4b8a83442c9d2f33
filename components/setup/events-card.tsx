"use client";

import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Code } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { PropertyList, PropertyRow } from "./property-list.tsx";
import { formatSweepInterval, type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

export function EventsCard({ instance: { events, app, origin } }: { instance: Instance }): ReactNode {
  const { by: eventSource, webhookUrl, lastWebhookAt } = events;
  const intervalLabel = formatSweepInterval(events);
  if (eventSource === "polling") {
    return (
      <SettingsCard
        id="events"
        title="Events"
        description={`Tribunal polls GitHub for new work ${intervalLabel}.`}
      >
        <Notice
          title={webhookUrl ? "Webhooks would start reviews at once" : "Webhooks need a public address"}
        >
          {webhookUrl ? (
            "In"
          ) : (
            <>
              GitHub cannot reach <Code>{origin}</Code>. Once it can, in
            </>
          )}{" "}
          the App's settings on GitHub, set the webhook to <Code>{webhookUrl ?? "/api/github/webhook"}</Code>,
          subscribe to its events and choose a secret. Then enter that secret with the credentials above.
        </Notice>
      </SettingsCard>
    );
  }
  return (
    <SettingsCard
      id="events"
      title="Events"
      description={`GitHub sends webhooks. Tribunal also looks ${intervalLabel} for what they missed.`}
      footer={app.sources.webhookSecret === "stored" && <SwitchToPollingDialog />}
    >
      <PropertyList>
        {webhookUrl && (
          <PropertyRow label="Webhook URL">
            <Code>{webhookUrl}</Code>
          </PropertyRow>
        )}
        <PropertyRow label="Last webhook">
          {lastWebhookAt ? <RelativeTime date={lastWebhookAt} /> : "None yet"}
        </PropertyRow>
      </PropertyList>
    </SettingsCard>
  );
}

function SwitchToPollingDialog(): ReactNode {
  const [api, { onSuccess }] = [useApi(), useInstanceMutationHandlers("Tribunal now polls")];
  return (
    <ConfirmDialog
      title="Poll instead of taking webhooks?"
      description="Tribunal forgets the webhook secret. To turn webhooks on again, you will need a new one."
      trigger={<Button>Switch to polling</Button>}
      confirmLabel="Delete the secret"
      onConfirm={() => api.instance.replaceApp.call({ webhookSecret: null }).then(onSuccess)}
    />
  );
}
