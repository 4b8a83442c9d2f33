"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Checkbox, RadioCards } from "#/components/ui/choice.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input } from "#/components/ui/input.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Code } from "#/components/ui/text.tsx";
import { AppCredentialsForm } from "./app-credentials-form.tsx";
import { formatSweepInterval, type Instance } from "./use-instance.ts";

const OWNER_OPTIONS = [
  { value: "organization", label: "An organization", description: "You must be one of its owners." },
  { value: "person", label: "My own account", description: "For your personal repositories." },
] as const;

export function AppStep({ instance, onClose }: { instance: Instance; onClose?(): void }): ReactNode {
  const { app, holdsSetupLink: hasSetupLink } = instance;
  const canCreate = app.canBeCreated && hasSetupLink;
  const [isUsingExistingApp, setIsUsingExistingApp] = useState(!canCreate || app.standing === "refused");
  const secondaryActions = (
    <>
      {canCreate && (
        <Button variant="ghost" onClick={() => setIsUsingExistingApp(!isUsingExistingApp)}>
          {isUsingExistingApp ? "Create a new App" : "Use an existing App"}
        </Button>
      )}
      {onClose && (
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
      )}
    </>
  );
  if (!isUsingExistingApp) return <CreateAppForm instance={instance}>{secondaryActions}</CreateAppForm>;
  return (
    <AppCredentialsForm instance={instance} onSaved={onClose}>
      {(submitButton) => (
        <div className="flex flex-wrap gap-2">
          {submitButton}
          {secondaryActions}
        </div>
      )}
    </AppCredentialsForm>
  );
}

function CreateAppForm({ instance, children }: { instance: Instance; children: ReactNode }): ReactNode {
  const [ownerType, setOwnerType] = useState<(typeof OWNER_OPTIONS)[number]["value"]>("organization");
  const startMutation = useMutation(
    useApi().instance.startApp.mutationOptions({ onSuccess: postManifestToGitHub }),
  );
  const { webhookUrl } = instance.events;
  return (
    <Form
      error={startMutation.error}
      onSubmit={({ name = "", organization, isPublic }) =>
        startMutation.mutateAsync({ name, organization, isPublic: !!isPublic })
      }
    >
      <RadioCards
        label="Who owns the App"
        value={ownerType}
        onChange={setOwnerType}
        options={OWNER_OPTIONS}
      />
      <div className="grid gap-x-2 gap-y-4 sm:grid-cols-2">
        {ownerType === "organization" && (
          <Field label="Organization" hint="As in its address on GitHub." name="organization">
            <Input name="organization" required placeholder="acme" autoCapitalize="none" spellCheck={false} />
          </Field>
        )}
        <Field label="App name" hint="It must be unique on GitHub." name="name">
          <Input name="name" required maxLength={34} placeholder="Acme Tribunal" />
        </Field>
      </div>
      <Checkbox
        name="isPublic"
        label={
          <>
            Make the App public
            <span className="block text-muted text-xs">
              Needed if anyone but {ownerType === "person" ? "you" : "its members"} should sign in or install
              it. You still choose whom Tribunal works for.
            </span>
          </>
        }
      />
      {webhookUrl ? (
        <Notice title="GitHub will send webhooks">
          They go to <Code>{webhookUrl}</Code>
        </Notice>
      ) : (
        <Notice title="Tribunal will poll">
          GitHub cannot reach <Code>{instance.origin}</Code>, so Tribunal looks for new work{" "}
          {formatSweepInterval(instance.events)}. You can turn webhooks on later.
        </Notice>
      )}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" isPending={startMutation.isPending}>
          Create on GitHub
        </Button>
        {children}
      </div>
    </Form>
  );
}

/** Submits `manifest` in a hidden form, because GitHub accepts it only as a form POST from the browser. */
function postManifestToGitHub({ action: actionUrl, manifest }: { action: string; manifest: string }): void {
  const form = Object.assign(document.createElement("form"), {
    method: "post",
    action: actionUrl,
    hidden: true,
  });
  form.append(Object.assign(document.createElement("input"), { name: "manifest", value: manifest }));
  document.body.appendChild(form).submit();
}
