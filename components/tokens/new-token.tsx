"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Form } from "#/components/forms/form.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { RadioCards } from "#/components/ui/choice.tsx";
import { CopyButton } from "#/components/ui/copy-button.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Select } from "#/components/ui/input.tsx";
import { CodeBlock } from "#/components/ui/text.tsx";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";

const ACCESS_LEVEL_OPTIONS = [
  { value: "read", label: "Read", description: "View reviews" },
  { value: "write", label: "Write", description: "Also act on them" },
  { value: "admin", label: "Admin", description: "Also set policy" },
] as const;

export function NewToken(): ReactNode {
  return (
    <FormDialog
      title="New personal token"
      trigger={
        <Button variant="primary">
          <Plus /> New token
        </Button>
      }
    >
      {() => <TokenForm />}
    </FormDialog>
  );
}

function TokenForm(): ReactNode {
  const [api, queryClient] = [useApi(), useQueryClient()];
  const [name, setName] = useState("");
  const [maxLevel, setMaxLevel] = useState<AccessLevel>("read");
  const [expiryDays, setExpiryDays] = useState("90");
  const createMutation = useMutation(
    api.tokens.create.mutationOptions({
      // Removes the token from the mutation cache when the dialog closes.
      gcTime: 0,
      onSettled: () => void queryClient.invalidateQueries({ queryKey: api.tokens.key() }),
    }),
  );
  if (createMutation.data) return <CreatedToken token={createMutation.data.token} />;

  return (
    <Form
      error={createMutation.error}
      onSubmit={() =>
        createMutation.mutateAsync({
          name,
          ceiling: maxLevel,
          expiresInDays: expiryDays ? Number(expiryDays) : null,
        })
      }
    >
      <Field label="Name" name="name">
        <Input
          required
          maxLength={100}
          placeholder="What it is for"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <div className="space-y-1.5">
        <p className="font-medium">Rights</p>
        <RadioCards label="Rights" value={maxLevel} onChange={setMaxLevel} options={ACCESS_LEVEL_OPTIONS} />
      </div>
      <Field label="Expires">
        <Select value={expiryDays} onChange={(event) => setExpiryDays(event.target.value)}>
          <option value="7">In 7 days</option>
          <option value="30">In 30 days</option>
          <option value="90">In 90 days</option>
          <option value="365">In a year</option>
          <option value="">Never</option>
        </Select>
      </Field>
      <DialogFooter>
        <Button type="submit" variant="primary" isPending={createMutation.isPending}>
          Create token
        </Button>
      </DialogFooter>
    </Form>
  );
}

function CreatedToken({ token }: { token: string }): ReactNode {
  return (
    <>
      <p role="status" className="text-muted">
        Copy it now. Tribunal stores only its hash, so it cannot show it again.
      </p>
      <CodeBlock action={<CopyButton text={token} label="Copy the token" />}>{token}</CodeBlock>
      <DialogFooter closeLabel="Done" />
    </>
  );
}
