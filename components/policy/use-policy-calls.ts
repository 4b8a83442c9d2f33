import type { PendingAddress } from "#/components/channels/use-pending-addresses.ts";
import { useApi } from "#/components/data/client.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type PolicyScope = { kind: "account" | "repository"; id: number };

type PolicyOutputs = ApiOutputs["policy"]["repository"];
export type PolicyResponse = PolicyOutputs["get"];
export type PolicyVersion = PolicyOutputs["versions"]["items"][number];
export type PolicyReplay = PolicyOutputs["replay"];

type DraftInput = { values: Record<string, unknown> };
type BaseVersionInput = { baseVersion: number | null };

export type PolicyCalls = {
  /**
   * The query key of `get`, and the prefix of this policy's other query keys. The methods mirror the oRPC router keys.
   */
  key: readonly unknown[];
  get(): Promise<PolicyResponse>;
  save(input: DraftInput & BaseVersionInput & { addresses: PendingAddress[] }): Promise<PolicyResponse>;
  restore(input: { versionId: number } & BaseVersionInput): Promise<PolicyResponse>;
  replay(input: DraftInput): Promise<PolicyReplay>;
  versions(input: { cursor?: string }): Promise<PolicyOutputs["versions"]>;
};

/** Returns the policy operations bound to the account or repository `id`, depending on `kind`. */
export function usePolicyCalls({ kind, id }: PolicyScope): PolicyCalls {
  const { account, repository } = useApi().policy;
  return kind === "account"
    ? bindOperations(account, { accountId: id })
    : bindOperations(repository, { repositoryId: id });
}

type PolicyOperations<ScopeInput> = {
  [Name in Exclude<keyof PolicyCalls, "key" | "get">]: {
    call(input: ScopeInput & Parameters<PolicyCalls[Name]>[0]): ReturnType<PolicyCalls[Name]>;
  };
} & {
  get: {
    call(input: ScopeInput): Promise<PolicyResponse>;
    queryKey(options: { input: ScopeInput }): readonly unknown[];
  };
};

function bindOperations<ScopeInput>(
  {
    get: getOperation,
    save: saveOperation,
    restore: restoreOperation,
    replay: replayOperation,
    versions: listVersionsOperation,
  }: PolicyOperations<NoInfer<ScopeInput>>,
  scopeInput: ScopeInput,
): PolicyCalls {
  return {
    key: getOperation.queryKey({ input: scopeInput }),
    get: () => getOperation.call(scopeInput),
    save: (input) => saveOperation.call({ ...scopeInput, ...input }),
    restore: (input) => restoreOperation.call({ ...scopeInput, ...input }),
    replay: (input) => replayOperation.call({ ...scopeInput, ...input }),
    versions: (input) => listVersionsOperation.call({ ...scopeInput, ...input }),
  };
}
