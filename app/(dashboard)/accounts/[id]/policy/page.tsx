import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { PolicyEditor } from "#/components/policy/policy-editor.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata = { title: "Account policy" };

export default async function AccountPolicyPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const id = Number((await params).id);
  const { name } = await server.policy.account.get({ accountId: id });
  return (
    <Page>
      <PageHeader
        breadcrumbs={[{ label: "Repositories", href: "/repositories" }]}
        title={`Policy of ${name}`}
        description="It applies to each repository of the account that does not set its own value."
      />
      <QueryHydrationBoundary>
        <PolicyEditor scope={{ kind: "account", id }} />
      </QueryHydrationBoundary>
    </Page>
  );
}
