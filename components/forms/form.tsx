"use client";

import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from "react";
import type { RequestError } from "#/components/data/query-client.ts";
import { Notice } from "#/components/ui/notice.tsx";
import { FieldIssues } from "./field-issues.tsx";
import { describeIssue } from "./issues.ts";
import { setUnsaved } from "./unsaved-input.ts";

/** Values by field name. Blank fields are omitted. */
export type FormValues = Record<string, string | undefined>;

type FormProps = {
  id?: string;
  /** The submit error. Each issue is shown at the `Field` with a matching `name`, and other errors above the fields. */
  error: RequestError | null;
  /** Submits `formValues`. The caller must report a rejection through `error`. */
  onSubmit(formValues: FormValues): Promise<unknown>;
  shouldResetOnSuccess?: boolean;
  children: ReactNode;
};

/** A form that disables its fields during submission, and preserves its input if submission fails. */
export function Form({ id, error, onSubmit, shouldResetOnSuccess, children }: FormProps): ReactNode {
  const formRef = useRef<HTMLFormElement>(null);
  const hasChangedRef = useRef(false);
  const previousFocusRef = useRef<HTMLElement>(null);
  const [isSubmitting, setSubmitting] = useState(false);

  // Restores focus after submission, because disabling the fieldset blurs the active element.
  useEffect(() => {
    if (isSubmitting || !previousFocusRef.current) return;
    const { activeElement } = document;
    if (!activeElement?.matches("input, textarea, select") || activeElement === previousFocusRef.current)
      (
        formRef.current?.querySelector<HTMLElement>("[aria-invalid=true]") ?? previousFocusRef.current
      ).focus();
    previousFocusRef.current = null;
  }, [isSubmitting]);

  async function handleSubmit(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isSubmitting) return;
    const form = event.currentTarget;
    previousFocusRef.current = document.activeElement as HTMLElement;
    setUnsaved(form, true);
    setSubmitting(true);
    try {
      await onSubmit(readFormValues(form));
      hasChangedRef.current = false;
      if (shouldResetOnSuccess) form.reset();
    } catch {
      // The caller's mutation passes the rejection back as `error`.
    }
    setUnsaved(form, hasChangedRef.current);
    setSubmitting(false);
  }

  return (
    <form
      id={id}
      ref={formRef}
      // If the form is submitted before hydration, a GET would put its secrets in the URL.
      method="post"
      aria-busy={isSubmitting}
      onSubmit={handleSubmit}
      onInput={({ currentTarget }) => {
        hasChangedRef.current = true;
        setUnsaved(currentTarget, true);
      }}
    >
      <FieldIssues issues={error?.data?.issues ?? []}>
        {(unassignedIssues) => (
          <fieldset disabled={isSubmitting} className="min-w-0 space-y-4">
            <FormError
              message={error?.data?.issues ? unassignedIssues.map(describeIssue).join(" ") : error?.message}
            />
            {children}
          </fieldset>
        )}
      </FieldIssues>
    </form>
  );
}

function FormError({ message }: { message: string | undefined }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (message) ref.current?.scrollIntoView({ block: "nearest" });
  }, [message]);
  if (!message) return null;
  return (
    <div ref={ref}>
      <Notice tone="danger">{message}</Notice>
    </div>
  );
}

function readFormValues(form: HTMLFormElement): FormValues {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}
