"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useApi } from "#/components/data/client.tsx";
import type { RequestError } from "#/components/data/query-client.ts";
import { Button } from "#/components/ui/button.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Spinner } from "#/components/ui/spinner.tsx";
import { useInstanceMutationHandlers } from "./use-instance.ts";

/** Exchanges `code` for the App's credentials. `code` stays in the URL until then, so that a reload retries. */
export function FinishApp({ code, state }: { code: string; state: string }): ReactNode {
  const { mutate, error } = useMutation(
    useApi().instance.finishApp.mutationOptions(useInstanceMutationHandlers()),
  );
  useEffect(() => mutate({ code, state }, { onSuccess: clearCallbackParams }), [mutate, code, state]);
  if (!error) {
    return (
      <p role="status" className="flex items-center gap-2 text-muted">
        <Spinner /> Fetching the App's credentials from GitHub…
      </p>
    );
  }
  const [issue] = (error as RequestError).data?.issues ?? [];
  const actionButton = issue ? (
    <Button onClick={clearCallbackParams}>Go back</Button>
  ) : (
    <Button onClick={() => mutate({ code, state }, { onSuccess: clearCallbackParams })}>Try again</Button>
  );
  return (
    <Notice tone="danger" title="The App's credentials were not fetched" action={actionButton}>
      {issue ? `The ${issue.field} in GitHub's answer ${issue.message}.` : error.message}
    </Notice>
  );
}

function clearCallbackParams(): void {
  history.replaceState(null, "", "/setup");
}
