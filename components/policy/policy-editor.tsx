"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useApi } from "#/components/data/client.tsx";
import { useUrlFragment } from "#/components/data/use-url-fragment.ts";
import { Notice } from "#/components/ui/notice.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { Code, TextLink } from "#/components/ui/text.tsx";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { Overrides } from "./overrides.tsx";
import { PanelNavigation, scrollToAnchor } from "./panel-navigation.tsx";
import { resolvePanel } from "./panels.ts";
import { PolicySection } from "./policy-section.tsx";
import { ReplayPanel } from "./replay-panel.tsx";
import { SaveBar } from "./save-bar.tsx";
import { useDraft } from "./use-draft.ts";
import { type PolicyResponse, type PolicyScope, usePolicyCalls } from "./use-policy-calls.ts";
import { useReplay } from "./use-replay.ts";
import { listRejectedValues, useSavePolicy } from "./use-save-policy.ts";
import { Versions } from "./versions.tsx";

export function PolicyEditor({ scope }: { scope: PolicyScope }): ReactNode {
  const policyCalls = usePolicyCalls(scope);
  const query = useQuery({ queryKey: policyCalls.key, queryFn: policyCalls.get });
  return (
    <QueryBoundary query={query}>
      {(policyResponse) => <LoadedPolicyEditor scope={scope} policyResponse={policyResponse} />}
    </QueryBoundary>
  );
}

function LoadedPolicyEditor({
  scope,
  policyResponse,
}: {
  scope: PolicyScope;
  policyResponse: PolicyResponse;
}): ReactNode {
  const [api, queryClient, policyCalls] = [useApi(), useQueryClient(), usePolicyCalls(scope)];
  const localDraft = useDraft(scope, policyResponse);
  const saveMutation = useSavePolicy(policyCalls, localDraft, refreshPolicy);
  const draft = {
    ...localDraft,
    problems: [...localDraft.problems, ...listRejectedValues(saveMutation, localDraft)],
  };
  const replayQuery = useReplay(policyCalls, draft);
  const anchor = useUrlFragment().slice(1);
  const panel = resolvePanel(anchor, scope.kind);
  useEffect(() => scrollToAnchor(anchor), [anchor]);

  function refreshPolicy(savedResponse?: PolicyResponse): void {
    if (savedResponse) queryClient.setQueryData(policyCalls.key, savedResponse);
    else queryClient.invalidateQueries({ queryKey: policyCalls.key, exact: true });
    for (const queryKey of [api.repositories.key(), api.channels.key(), api.policy.account.overrides.key()])
      queryClient.invalidateQueries({ queryKey });
    // Every repository inherits from the account's layer.
    if (scope.kind === "account") queryClient.invalidateQueries({ queryKey: api.policy.repository.key() });
  }

  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-4 xl:grid-cols-[12.5rem_minmax(0,1fr)]">
      <PanelNavigation scope={scope} currentPanel={panel} draft={draft} />
      <div className="min-w-0 space-y-6">
        <PolicyNotices scope={scope} policyResponse={policyResponse} />
        {panel === "overrides" && <Overrides accountId={scope.id} policyResponse={policyResponse} />}
        {panel === "versions" && (
          <Versions policyCalls={policyCalls} policyResponse={policyResponse} refreshPolicy={refreshPolicy} />
        )}
        {panel !== "overrides" && panel !== "versions" && (
          <PolicySection
            key={panel}
            name={panel}
            anchor={anchor}
            scope={scope}
            policyResponse={policyResponse}
            draft={draft}
          >
            {panel === "severity" && policyResponse.canEdit && <ReplayPanel query={replayQuery} />}
          </PolicySection>
        )}
        <SaveBar
          policyResponse={policyResponse}
          draft={draft}
          saveMutation={saveMutation}
          replay={replayQuery?.data}
        />
      </div>
    </div>
  );
}

function PolicyNotices({
  scope,
  policyResponse,
}: {
  scope: PolicyScope;
  policyResponse: PolicyResponse;
}): ReactNode {
  const { canEdit, fileProblems, account } = policyResponse;
  return (
    <div className="space-y-3 empty:hidden">
      {scope.kind === "repository" && (
        <p className="text-muted">
          What is not set here comes from{" "}
          <TextLink href={`/accounts/${account.id}/policy`}>the policy of {account.login}</TextLink>. The file{" "}
          <Code>{POLICY_FILE}</Code> on the default branch outranks both, except for locked keys. Rule lists
          accumulate.
        </p>
      )}
      {!canEdit && (
        <Notice>
          You can read this policy. Changing it takes admin rights on{" "}
          {scope.kind === "account" ? "every repository of the account" : "the repository"}.
        </Notice>
      )}
      {fileProblems.length > 0 && (
        <Notice
          tone="danger"
          title={`${POLICY_FILE} is invalid, so the last valid one applies and nothing is merged`}
        >
          {fileProblems.map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </Notice>
      )}
    </div>
  );
}
