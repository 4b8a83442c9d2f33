"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { Form, type FormValues } from "#/components/forms/form.tsx";
import { isIssueInField } from "#/components/forms/issues.ts";
import { Button } from "#/components/ui/button.tsx";
import { Switch } from "#/components/ui/choice.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Select } from "#/components/ui/input.tsx";
import type { ApiInputs } from "#/lib/server/api/router.ts";
import { PROVIDER_FORMS, type Provider } from "./model-providers.ts";
import { PriceFields, parsePrice } from "./price-fields.tsx";
import { ProviderFields } from "./provider-fields.tsx";
import { type Instance, useInstanceMutationHandlers } from "./use-instance.ts";

type ModelConnection = ApiInputs["instance"]["setModel"]["connection"];

/** If `onSaved` is set, the form uses the dialog layout. */
export function ModelForm({ model, onSaved }: Pick<Instance, "model"> & { onSaved?(): void }): ReactNode {
  const saveMutation = useMutation(
    useApi().instance.setModel.mutationOptions(useInstanceMutationHandlers("The model works")),
  );
  const { connection, pricedModels, isNameFixed } = model;
  const savedProvider = connection?.provider ?? "anthropic";
  const [provider, setProvider] = useState<Provider>(savedProvider);
  const [modelName, setModelName] = useState(model.name);
  const [shouldRetainSecrets, setShouldRetainSecrets] = useState(true);
  const modelListId = useId();
  const hasStoredSecrets =
    connection?.provider === provider && (connection.hasCredential || connection.headerNames.length > 0);
  const savedPrice = provider === savedProvider && modelName === model.name ? model.price : null;
  const error: RequestError | null = saveMutation.error;
  const hasAdvancedIssue = PROVIDER_FORMS[provider].fields.some(
    (field) =>
      field.isAdvanced &&
      error?.data?.issues?.some((issue) => isIssueInField(issue, `connection.${field.name}`)),
  );

  function selectProvider(nextProvider: Provider): void {
    setProvider(nextProvider);
    saveMutation.reset();
    if (isNameFixed) return;
    const isSameModelFamily = (nextProvider === "openai") === (savedProvider === "openai");
    setModelName(isSameModelFamily ? model.name : "");
  }

  const submitButton = (
    <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
      Test and save
    </Button>
  );
  return (
    <Form
      error={error}
      onSubmit={(formValues) =>
        saveMutation.mutateAsync(
          {
            connection: parseConnection(provider, formValues),
            name: modelName.trim(),
            price: parsePrice(formValues, savedPrice),
            keepSecrets: hasStoredSecrets && shouldRetainSecrets,
          },
          { onSuccess: onSaved },
        )
      }
    >
      <Field label="Provider">
        <Select
          autoFocus
          value={provider}
          onChange={({ target }) => selectProvider(target.value as Provider)}
        >
          {Object.entries(PROVIDER_FORMS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {hasStoredSecrets && (
        <Field
          isInline
          label="Keep the stored secrets"
          hint="An empty credential or headers field keeps its value, unless the base URL or region changes."
        >
          <Switch checked={shouldRetainSecrets} onCheckedChange={setShouldRetainSecrets} />
        </Field>
      )}
      <ProviderFields key={provider} provider={provider} model={model} hasAdvancedIssue={hasAdvancedIssue} />
      <Field
        name="name"
        label="Default model"
        hint={isNameFixed ? "Set in the policy file." : "A repository's policy can choose another."}
      >
        <Input
          required
          disabled={isNameFixed}
          list={modelListId}
          autoComplete="off"
          spellCheck={false}
          value={modelName}
          onChange={({ target }) => setModelName(target.value)}
        />
        <datalist id={modelListId}>
          {provider !== "openai" && pricedModels.map((value) => <option key={value} value={value} />)}
        </datalist>
      </Field>
      {(savedPrice || !pricedModels.includes(modelName.trim())) && (
        <PriceFields key={`${provider} ${Boolean(savedPrice)}`} price={savedPrice} />
      )}
      {onSaved ? <DialogFooter>{submitButton}</DialogFooter> : submitButton}
    </Form>
  );
}

/** Builds the connection for `provider` from `formValues`. The API validates it, and reports issues by field. */
function parseConnection(provider: Provider, formValues: FormValues): ModelConnection {
  const { "accessKey.id": id, "accessKey.secret": secret } = formValues;
  const fieldEntries = PROVIDER_FORMS[provider].fields
    .filter(({ name }) => !name.includes(".") && formValues[name])
    .map(({ name }) => [name, formValues[name]]);
  return {
    provider,
    ...Object.fromEntries(fieldEntries),
    ...((id || secret) && { accessKey: { id, secret } }),
  };
}
