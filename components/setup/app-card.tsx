"use client";

import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { StatusDot } from "#/components/ui/badge.tsx";
import { Button, getButtonClass } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { AppCredentialsForm, CredentialErrorNotice } from "./app-credentials-form.tsx";
import { PropertyList, PropertyRow, SourcePropertyRow } from "./property-list.tsx";
import type { Instance } from "./use-instance.ts";

export function AppCard({ instance }: { instance: Instance }): ReactNode {
  const { app } = instance;
  const isAllFromEnvironment = Object.values(app.sources).every((source) => source === "environment");
  const footer = (
    <>
      {app.profile && (
        <a href={app.profile.settingsUrl} className={getButtonClass({})}>
          Settings on GitHub <ArrowUpRight />
        </a>
      )}
      {!isAllFromEnvironment && (
        <FormDialog title="Replace the App's credentials" trigger={<Button>Replace credentials</Button>}>
          {(closeDialog) => (
            <AppCredentialsForm instance={instance} onSaved={closeDialog}>
              {(submitButton) => <DialogFooter>{submitButton}</DialogFooter>}
            </AppCredentialsForm>
          )}
        </FormDialog>
      )}
    </>
  );
  return (
    <SettingsCard id="app" title="GitHub App" footer={(app.profile || !isAllFromEnvironment) && footer}>
      <CredentialErrorNotice app={app} />
      <PropertyList>
        <PropertyRow label="App">
          {app.profile ? `${app.profile.name}, owned by ${app.profile.owner.login}` : app.id}
          {app.standing === "unreachable" && <StatusDot tone="warning">GitHub is not responding</StatusDot>}
        </PropertyRow>
        <SourcePropertyRow label="Private key" source={app.sources.key} />
        <SourcePropertyRow label="Client secret" source={app.sources.client} />
        <SourcePropertyRow label="Webhook secret" source={app.sources.webhookSecret} />
      </PropertyList>
    </SettingsCard>
  );
}
