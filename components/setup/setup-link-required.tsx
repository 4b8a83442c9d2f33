import type { ReactNode } from "react";
import { Card } from "#/components/ui/card.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { CodeBlock, TextLink } from "#/components/ui/text.tsx";

export function SetupLinkRequired({
  wasRejected,
  canSignIn,
}: {
  wasRejected: boolean;
  canSignIn: boolean;
}): ReactNode {
  return (
    <Card className="space-y-5 p-6 shadow-control sm:p-8">
      <PageHeader
        title="Open the setup link"
        description="Until it has an owner, the server prints a one-time link whenever it starts. Look in its terminal or its log."
      />
      {wasRejected && (
        <Notice tone="warning" title="That link does not work">
          It has been used, is over a day old, or was not copied whole.
        </Notice>
      )}
      <div className="space-y-2">
        <p className="text-muted">
          For a new link, run this in the server's folder. On the embedded database, stop the server first.
        </p>
        <CodeBlock>tribunal setup-link</CodeBlock>
      </div>
      {canSignIn && (
        <p className="text-muted">
          Already the owner? <TextLink href="/sign-in?next=/setup">Sign in</TextLink>
        </p>
      )}
    </Card>
  );
}
