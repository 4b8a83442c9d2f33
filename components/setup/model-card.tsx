"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { SettingsCard } from "#/components/ui/card.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { EnvironmentBadge } from "./credential-fields.tsx";
import { ModelForm } from "./model-form.tsx";
import { PROVIDER_FORMS } from "./model-providers.ts";
import { PropertyList, PropertyRow, SourcePropertyRow } from "./property-list.tsx";
import type { Instance } from "./use-instance.ts";

export function ModelCard({ model }: Pick<Instance, "model">): ReactNode {
  const { connection, price, source } = model;
  const testMutation = useMutation(useApi().instance.testModelKey.mutationOptions());
  const testError = testMutation.error?.message ?? testMutation.data?.error;
  const valueByLabel = {
    "Base URL": connection?.baseUrl,
    Region: connection?.region,
    "Project ID": connection?.projectId,
    "Workspace ID": connection?.workspaceId,
    Headers: connection?.headerNames.join(", "),
    "Default model": model.name,
    Price: price && `$${price.input} input and $${price.output} output per million tokens`,
  };
  const footer = (
    <>
      <Button isPending={testMutation.isPending} onClick={() => testMutation.mutate(undefined)}>
        Test connection
      </Button>
      {source !== "environment" && (
        <FormDialog title="Change the model" trigger={<Button>Change model</Button>}>
          {(closeDialog) => (
            <ModelForm
              model={model}
              onSaved={() => {
                testMutation.reset();
                closeDialog();
              }}
            />
          )}
        </FormDialog>
      )}
    </>
  );
  return (
    <SettingsCard id="model" title="Model" footer={footer}>
      <PropertyList>
        {connection && (
          <PropertyRow label="Provider">
            {PROVIDER_FORMS[connection.provider].label}
            {source === "environment" && <EnvironmentBadge />}
          </PropertyRow>
        )}
        <SourcePropertyRow label="Credential" source={connection?.hasCredential ? source : null} />
        {Object.entries(valueByLabel)
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <PropertyRow key={label} label={label}>
              {value}
            </PropertyRow>
          ))}
      </PropertyList>
      <div role="status" className="empty:-mt-4">
        {testError && <Notice tone="danger">{testError}</Notice>}
        {testMutation.data?.error === null && (
          <Notice tone="success">The connection works with {model.name}.</Notice>
        )}
      </div>
    </SettingsCard>
  );
}
