"use client";

import { type ReactNode, useEffect } from "react";
import { useApi } from "#/components/data/client.tsx";
import { OUTAGE_POLL_MS, UNAVAILABLE_DIGEST } from "#/components/data/query-client.ts";
import { Button, LinkButton } from "#/components/ui/button.tsx";

export function NotFound(): ReactNode {
  return (
    <ErrorPage title="Page not found" action={<LinkButton href="/">Go to the inbox</LinkButton>}>
      There is nothing at this address, or your GitHub account has no access to it.
    </ErrorPage>
  );
}

/** Reloads the page once the API is available again. */
export function UnavailablePage(): ReactNode {
  const api = useApi();
  useEffect(() => {
    const timer = setInterval(
      () =>
        api.me.call().then(
          () => location.reload(),
          () => {},
        ),
      OUTAGE_POLL_MS,
    );
    return () => clearInterval(timer);
  }, [api]);
  return (
    <ErrorPage
      title="GitHub is not responding"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      Tribunal needs GitHub to show this page. It reloads automatically when GitHub answers again.
    </ErrorPage>
  );
}

export type LoadErrorProps = { error: { digest?: string } };

export function LoadErrorPage({ error }: LoadErrorProps): ReactNode {
  if (error.digest === UNAVAILABLE_DIGEST) return <UnavailablePage />;
  return (
    <ErrorPage
      title="This page did not load"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      If it happens again, ask the owner of this instance to look at the server's log.
    </ErrorPage>
  );
}

function ErrorPage({
  title,
  action,
  children,
}: {
  title: string;
  action: ReactNode;
  children: string;
}): ReactNode {
  return (
    <div className="mx-auto max-w-sm px-4 py-24 text-center">
      <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
      <p className="mt-2 mb-5 text-balance text-muted">{children}</p>
      {action}
    </div>
  );
}
