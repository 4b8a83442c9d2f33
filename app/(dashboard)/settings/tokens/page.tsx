import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getCurrentOrigin } from "#/components/auth/next-auth.ts";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { NewToken } from "#/components/tokens/new-token.tsx";
import { TokenList } from "#/components/tokens/token-list.tsx";
import { getButtonClass } from "#/components/ui/button.tsx";
import { CopyButton } from "#/components/ui/copy-button.tsx";
import { Page, PageHeader, Section } from "#/components/ui/page.tsx";
import { CodeBlock } from "#/components/ui/text.tsx";

export const metadata: Metadata = { title: "Personal tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  await server.tokens.list();
  const exampleCommand = `curl -H "Authorization: Bearer $TOKEN" ${await getCurrentOrigin()}/api/v1/pulls`;
  return (
    <Page width="narrow">
      <PageHeader
        title="Personal tokens"
        description="A token lets a script use the API as you. It never has more rights than you have on GitHub."
        actions={<NewToken />}
      />
      <QueryHydrationBoundary>
        <TokenList />
      </QueryHydrationBoundary>
      <Section
        title="Using the API"
        description="The dashboard runs on the same routes."
        actions={
          <a href="/api/docs" className={getButtonClass({ size: "sm" })}>
            API reference
          </a>
        }
      >
        <CodeBlock action={<CopyButton text={exampleCommand} />}>{exampleCommand}</CodeBlock>
      </Section>
    </Page>
  );
}
