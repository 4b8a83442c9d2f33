"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { Form, type FormValues } from "#/components/forms/form.tsx";
import { Button } from "#/components/ui/button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input } from "#/components/ui/input.tsx";
import { TRACKER_LABELS, type TrackerName } from "#/lib/domain/tickets/ticket.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { SecretInput } from "./credential-fields.tsx";

export type TrackersResponse = ApiOutputs["trackers"]["get"];

const TOKEN_HINTS: Record<TrackerName, string> = {
  linear: "A personal API key with only the Read permission.",
  jira: "An API token for Cloud, or a personal access token for Data Center.",
};

/** Returns a callback that caches the updated configuration and shows `message`. */
export function useTrackersUpdate(message: string): (trackers: TrackersResponse) => void {
  const [api, queryClient] = [useApi(), useQueryClient()];
  return (trackers) => {
    queryClient.setQueryData(api.trackers.get.queryKey(), trackers);
    toast.success(message);
  };
}

type TrackerFormProps = { name: TrackerName; jira: TrackersResponse["jira"]; onSaved(): void };

export function TrackerForm({ name, jira, onSaved }: TrackerFormProps): ReactNode {
  const api = useApi();
  const saveMutation = useMutation<TrackersResponse, RequestError, FormValues>({
    mutationFn: ({ token = "", url = "", email }) =>
      name === "jira"
        ? api.trackers.setJira.call({ url, email, token })
        : api.trackers.setLinear.call({ token }),
    onSuccess: useTrackersUpdate(`${TRACKER_LABELS[name]} is connected`),
  });
  return (
    <Form
      error={saveMutation.error}
      onSubmit={(formValues) => saveMutation.mutateAsync(formValues, { onSuccess: onSaved })}
    >
      {name === "jira" && (
        <>
          <Field
            label="URL"
            hint="For a Cloud token with scopes: https://api.atlassian.com/ex/jira/CLOUD_ID"
            name="url"
          >
            <Input
              name="url"
              required
              defaultValue={jira.url ?? ""}
              placeholder="https://example.atlassian.net"
            />
          </Field>
          <Field
            label="Email"
            hint="For Cloud, the token's account. Leave it empty for Data Center."
            name="email"
          >
            <Input name="email" type="email" defaultValue={jira.email ?? ""} />
          </Field>
        </>
      )}
      <Field
        label="Token"
        hint={`${TOKEN_HINTS[name]} It is stored encrypted, and never shown again.`}
        name="token"
      >
        <SecretInput name="token" required />
      </Field>
      <DialogFooter>
        <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
          Test and save
        </Button>
      </DialogFooter>
    </Form>
  );
}
