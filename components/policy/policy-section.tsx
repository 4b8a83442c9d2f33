"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { LinkButton } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { Section } from "#/components/ui/page.tsx";
import { type KeyDescriptor, listSectionKeys } from "#/lib/domain/policy/describe-keys.ts";
import { POLICY_SECTIONS, type PolicySectionName as SectionName } from "#/lib/domain/policy/sections.ts";
import { type PolicyEditorContext, PolicyField } from "./policy-field.tsx";
import { listInvalidKeys } from "./use-draft.ts";

/** `anchor` is the URL fragment. `children` are rendered after the non-advanced keys. */
type Props = PolicyEditorContext & { name: SectionName; anchor: string; children?: ReactNode };

export function PolicySection({ name, anchor, children, ...editorContext }: Props): ReactNode {
  const isOwner = useQuery(useApi().me.queryOptions()).data?.isOwner;
  const keys = listSectionKeys(name);
  const advancedKeys = keys.filter(({ isAdvanced }) => isAdvanced);
  const limitsLink = (
    <LinkButton size="sm" href="/settings/instance#limits">
      Change limits
    </LinkButton>
  );
  return (
    <Section
      id={`${name}-section`}
      {...POLICY_SECTIONS[name]}
      actions={name === "limits" && isOwner && limitsLink}
    >
      <Card className="divide-y">
        {keys.map(
          (keyDescriptor) =>
            !keyDescriptor.isAdvanced && (
              <PolicyField key={keyDescriptor.name} keyDescriptor={keyDescriptor} {...editorContext} />
            ),
        )}
        {children}
      </Card>
      {advancedKeys.length > 0 && (
        <AdvancedKeys key={anchor} keys={advancedKeys} anchor={anchor} {...editorContext} />
      )}
    </Section>
  );
}

/** Expands if `anchor` names one of `keys` or if one is set, so that an effective value is never hidden. */
function AdvancedKeys({
  keys,
  anchor,
  ...editorContext
}: PolicyEditorContext & { keys: KeyDescriptor[]; anchor: string }): ReactNode {
  const { policyResponse, draft } = editorContext;
  const [isOpen, setOpen] = useState<boolean>();
  const isRelevant = keys.some(
    ({ name }) =>
      name === anchor || name in draft.values || policyResponse.effective.sources[name] !== "default",
  );
  const hasError = keys.some(({ name }) => listInvalidKeys(draft).includes(name));
  if (isOpen === undefined ? isRelevant : hasError && !isOpen) setOpen(true);
  return (
    <Card>
      <Disclosure
        open={isOpen === true}
        onOpenChange={setOpen}
        summaryClassName="rounded-lg px-4 py-3 sm:px-5"
        summary={
          <>
            <span className="font-medium">Advanced</span>
            <span className="min-w-0 truncate pl-1 text-muted text-xs">
              {keys.map(({ title }) => title).join(", ")}
            </span>
          </>
        }
      >
        <div className="divide-y border-t">
          {keys.map((keyDescriptor) => (
            <PolicyField key={keyDescriptor.name} keyDescriptor={keyDescriptor} {...editorContext} />
          ))}
        </div>
      </Disclosure>
    </Card>
  );
}
