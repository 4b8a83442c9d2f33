import type { ReactNode } from "react";
import { server } from "#/components/data/server.tsx";
import { PostedText } from "#/components/pull/prose.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";

export const metadata = { title: "Full text" };

export default async function FullTextPage({
  params,
}: {
  params: Promise<{ id: string; key: string }>;
}): Promise<ReactNode> {
  const { id, key } = await params;
  const { text } = await server.pulls.text({ pullId: Number(id), key });
  return (
    <Page>
      <PageHeader
        breadcrumbs={[{ label: "Pull request", href: `/pulls/${id}` }]}
        title="Full text"
        description="It was too long for GitHub, which shows only its beginning."
      />
      <Card className="p-4 sm:p-6">
        <PostedText>{text}</PostedText>
      </Card>
    </Page>
  );
}
