"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Textarea } from "#/components/ui/input.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Code } from "#/components/ui/text.tsx";
import { EnvironmentBadge, SecretInput } from "./credential-fields.tsx";
import { type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

type Props = { instance: Instance; onSaved?(): void; children(submitButton: ReactNode): ReactNode };

export function AppCredentialsForm({ instance, onSaved, children }: Props): ReactNode {
  const { app, origin } = instance;
  const saveMutation = useMutation(
    useApi().instance.replaceApp.mutationOptions(
      useInstanceMutationHandlers("GitHub accepts the credentials"),
    ),
  );

  function getFieldProps(name: string, sourceKey: keyof typeof app.sources) {
    const source = app.sources[sourceKey];
    return {
      field: {
        name,
        labelSuffix: source === "environment" && <EnvironmentBadge />,
      },
      control: {
        name,
        disabled: source === "environment",
        required: source === null && sourceKey !== "webhookSecret",
        placeholder: source === "stored" ? "Leave blank to keep" : undefined,
      },
    };
  }
  const [appIdProps, privateKeyProps] = [getFieldProps("appId", "key"), getFieldProps("privateKey", "key")];
  const [clientIdProps, clientSecretProps] = [
    getFieldProps("clientId", "client"),
    getFieldProps("clientSecret", "client"),
  ];
  const webhookSecretProps = getFieldProps("webhookSecret", "webhookSecret");

  return (
    <Form
      error={saveMutation.error}
      onSubmit={({ appId, ...secrets }) =>
        saveMutation.mutateAsync(
          { ...secrets, appId: appId ? Number(appId) : undefined },
          { onSuccess: onSaved },
        )
      }
    >
      <CredentialErrorNotice app={app} />
      <p className="text-muted">
        All of these are on the App's settings page on GitHub. One of its callback URLs must be{" "}
        <Code>{origin}/api/auth/callback/github</Code>
      </p>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="App ID" {...appIdProps.field}>
          <Input {...appIdProps.control} inputMode="numeric" pattern="\d+" defaultValue={app.id ?? ""} />
        </Field>
        <Field label="Client ID" {...clientIdProps.field}>
          <Input {...clientIdProps.control} autoComplete="off" spellCheck={false} />
        </Field>
        <Field label="Client secret" {...clientSecretProps.field}>
          <SecretInput {...clientSecretProps.control} />
        </Field>
        <Field label="Webhook secret" hint="Without one, Tribunal polls." {...webhookSecretProps.field}>
          <SecretInput {...webhookSecretProps.control} />
        </Field>
      </div>
      {!privateKeyProps.control.disabled && (
        <Field label="Private key" hint="Paste the text of the .pem file." {...privateKeyProps.field}>
          <Textarea
            {...privateKeyProps.control}
            autoComplete="off"
            spellCheck={false}
            className="max-h-32! font-mono"
          />
        </Field>
      )}
      {children(
        <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
          Check and save
        </Button>,
      )}
    </Form>
  );
}

export function CredentialErrorNotice({ app }: Pick<Instance, "app">): ReactNode {
  if (app.standing !== "refused") return null;
  return app.sources.key === "environment" ? (
    <Notice tone="danger" title="GitHub does not accept GITHUB_APP_ID with GITHUB_PRIVATE_KEY">
      Check that both are those of one App, and start the server again.
    </Notice>
  ) : (
    <Notice tone="danger" title="GitHub no longer accepts the private key">
      Nothing is reviewed until you generate a new one on GitHub and enter it.
    </Notice>
  );
}
