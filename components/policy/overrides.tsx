"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { List, ListRow } from "#/components/ui/list.tsx";
import { Section } from "#/components/ui/page.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { Code, TextLink } from "#/components/ui/text.tsx";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { isRuleListKey } from "#/lib/domain/policy/rule-lists.ts";
import { POLICY_KEYS, type PolicyKey } from "#/lib/domain/policy/schema.ts";
import { describeValue } from "./labels.ts";
import { type RepositoryOverrides, ResetOverrides } from "./reset-overrides.tsx";
import type { PolicyResponse } from "./use-policy-calls.ts";

export function Overrides({
  accountId,
  policyResponse,
}: {
  accountId: number;
  policyResponse: PolicyResponse;
}): ReactNode {
  const query = useQuery(useApi().policy.account.overrides.queryOptions({ input: { accountId } }));
  return (
    <Section id="overrides" title="Overrides" description="Repositories that set a key themselves.">
      <QueryBoundary query={query}>
        {({ items: overrides }) =>
          overrides.length === 0 ? (
            <p className="text-muted">None. Every repository that you can see follows this policy.</p>
          ) : (
            POLICY_KEYS.map((key) => (
              <KeyOverrides
                key={key}
                policyKey={key}
                overrides={overrides}
                isLocked={key in policyResponse.effective.locks}
              />
            ))
          )
        }
      </QueryBoundary>
    </Section>
  );
}

type KeyProps = { policyKey: PolicyKey; overrides: RepositoryOverrides[]; isLocked: boolean };

function KeyOverrides({ policyKey, overrides, isLocked }: KeyProps): ReactNode {
  const keyOverrides = overrides.filter(({ values, file }) => policyKey in values || policyKey in file);
  const resettableOverrides = keyOverrides.filter(({ values, canEdit }) => canEdit && policyKey in values);
  if (keyOverrides.length === 0) return null;
  const { title } = DESCRIPTOR_BY_KEY[policyKey];
  const verb = isRuleListKey(policyKey) ? "adds" : "sets";
  return (
    <List aria-label={`Overrides of ${policyKey}`}>
      <ListRow className="min-h-12 flex-wrap bg-subtle">
        <span className="font-medium">{title}</span>
        {isLocked && <Badge>Locked, so these are ignored</Badge>}
        {resettableOverrides.length > 1 && (
          <ResetOverrides policyKey={policyKey} overrides={resettableOverrides} />
        )}
      </ListRow>
      {keyOverrides.map((override) => (
        <ListRow key={override.repository.id} className="min-h-12">
          <p className="wrap-anywhere min-w-0 text-muted">
            <TextLink href={`/repositories/${override.repository.id}/policy#${policyKey}`}>
              {override.repository.name}
            </TextLink>{" "}
            {policyKey in override.values && (
              <>
                {verb} <Code>{describeValue(policyKey, override.values[policyKey])}</Code>{" "}
              </>
            )}
            {policyKey in override.file && (
              <>
                {policyKey in override.values ? "and" : verb}{" "}
                <Code>{describeValue(policyKey, override.file[policyKey])}</Code> in {POLICY_FILE}
              </>
            )}
          </p>
          {resettableOverrides.includes(override) && (
            <ResetOverrides policyKey={policyKey} overrides={[override]} />
          )}
        </ListRow>
      ))}
    </List>
  );
}
