import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { getCurrentViewer, QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { SetupLinkRequired } from "#/components/setup/setup-link-required.tsx";
import { SetupWizard } from "#/components/setup/wizard.tsx";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { findSetupKey } from "#/lib/server/auth/setup-link.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

export const metadata: Metadata = { title: "Setup" };

type Props = { searchParams: Promise<Record<string, string | string[] | undefined>> };

export default async function SetupPage({ searchParams }: Props): Promise<ReactNode> {
  const { db, auth } = getCurrentRuntime();
  const isAuthorized = (await findSetupKey(db, await headers())) || (await getCurrentViewer())?.isOwner;
  if (!isAuthorized) {
    const { problem: errorCode } = await searchParams;
    return (
      <StandaloneLayout>
        <SetupLinkRequired wasRejected={errorCode !== undefined} canSignIn={auth.getOAuthClient() !== null} />
      </StandaloneLayout>
    );
  }
  await server.instance.get();
  return (
    <StandaloneLayout isWide>
      <PageHeader
        title="Set up Tribunal"
        description="Each step is saved as you go. There is no file to edit, and nothing to restart."
      />
      <QueryHydrationBoundary>
        <SetupWizard />
      </QueryHydrationBoundary>
    </StandaloneLayout>
  );
}
