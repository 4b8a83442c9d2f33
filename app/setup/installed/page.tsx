import type { Metadata } from "next";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import type { RequestError } from "#/components/data/query-client.ts";
import { server } from "#/components/data/server.tsx";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";
import { LinkButton } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

export const metadata: Metadata = { title: "Installation" };

type Props = { searchParams: Promise<Record<string, string | string[] | undefined>> };

/** GitHub redirects here after a user installs the App or requests its installation. */
export default async function InstalledPage({ searchParams }: Props): Promise<ReactNode> {
  const [{ installation_id, setup_action }, { isOwner }] = await Promise.all([searchParams, server.me()]);
  const repositoriesLink = <LinkButton href="/repositories">Go to repositories</LinkButton>;
  if (setup_action === "request") {
    return (
      <InstallationResult title="Your request was sent" action={repositoriesLink}>
        An owner of the organization has to approve it on GitHub. Its repositories then appear here.
      </InstallationResult>
    );
  }
  const confirmation = await getCurrentRuntime()
    .api.createClient(await headers())
    .instance.confirmInstallation({ installationId: Number(installation_id) })
    .catch((error: RequestError) => error);
  if ("message" in confirmation) {
    return (
      <InstallationResult title="The installation is not confirmed" action={repositoriesLink}>
        {confirmation.status === 503 ? confirmation.message : "GitHub does not list it among yours."} If the
        App was installed, Tribunal finds it by itself within minutes.
      </InstallationResult>
    );
  }
  if (confirmation.isAllowed) redirect("/repositories");
  const accountsLink = (
    <LinkButton variant="primary" href="/settings/instance#accounts">
      Review the accounts
    </LinkButton>
  );
  return (
    <InstallationResult
      title={`${confirmation.login} is waiting to be allowed`}
      action={isOwner ? accountsLink : repositoriesLink}
    >
      The App is installed. Reviews cost money, so Tribunal works only for the accounts that the owner of this
      instance allows.
    </InstallationResult>
  );
}

function InstallationResult({
  title,
  action,
  children,
}: {
  title: string;
  action: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <StandaloneLayout>
      <Card className="space-y-5 p-6 shadow-control sm:p-8">
        <PageHeader title={title} description={children} />
        {action}
      </Card>
    </StandaloneLayout>
  );
}
