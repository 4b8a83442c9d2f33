"use client";

import { type ReactNode, useState } from "react";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Textarea } from "#/components/ui/input.tsx";
import { SecretInput } from "./credential-fields.tsx";
import { PROVIDER_FORMS, type Provider, type ProviderField } from "./model-providers.ts";
import type { Instance } from "./use-instance.ts";

type Props = { provider: Provider; model: Instance["model"]; hasAdvancedIssue: boolean };

/**
 * The caller must remount this component when `provider` changes, so that no entered credential is submitted to another
 * provider.
 */
export function ProviderFields({ provider, model, hasAdvancedIssue }: Props): ReactNode {
  const { fields } = PROVIDER_FORMS[provider];
  const savedValues: Record<string, unknown> =
    model.connection?.provider === provider ? model.connection : {};
  const advancedFields = fields.filter(({ isAdvanced }) => isAdvanced);
  const [isExpanded, setExpanded] = useState(advancedFields.some(({ name }) => savedValues[name]));
  const isOpen = isExpanded || hasAdvancedIssue;
  const renderField = (field: ProviderField): ReactNode => (
    <ConnectionField
      key={field.name}
      field={field}
      savedValue={String(savedValues[field.name] ?? "")}
      isFixed={provider === "anthropic" && field.name === "baseUrl" && model.isAnthropicUrlFixed}
    />
  );
  return (
    <>
      {fields.filter(({ isAdvanced }) => !isAdvanced).map(renderField)}
      <Disclosure summary="More options" open={isOpen} onOpenChange={setExpanded} shouldStayMounted>
        <div className="mt-3 space-y-4">{advancedFields.map(renderField)}</div>
      </Disclosure>
    </>
  );
}

type FieldProps = { field: ProviderField; savedValue: string; isFixed: boolean };

function ConnectionField({ field, savedValue, isFixed }: FieldProps): ReactNode {
  const { name, label, type, hint, placeholder, isRequired } = field;
  const inputProps = { name, placeholder, required: isRequired, autoComplete: "off", spellCheck: false };
  return (
    <Field name={`connection.${name}`} label={label} hint={isFixed ? "Set by ANTHROPIC_BASE_URL." : hint}>
      {type === "secret" && <SecretInput {...inputProps} />}
      {type === "multiline-secret" && <Textarea {...inputProps} className="font-mono" />}
      {!type && <Input {...inputProps} defaultValue={savedValue} disabled={isFixed} />}
    </Field>
  );
}
