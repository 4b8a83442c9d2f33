import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { getCurrentOrigin } from "#/components/auth/next-auth.ts";
import { RedirectInput } from "#/components/auth/redirect-input.tsx";
import { getCurrentViewer } from "#/components/data/server.tsx";
import { signInWithGitHub } from "#/components/data/session-actions.ts";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { resolveRedirectUrl } from "#/lib/domain/access/origin.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<Record<string, string | string[] | undefined>> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const { next: redirectUrl = "/", error } = await searchParams;
  const origin = await getCurrentOrigin();
  // A failed user lookup on GitHub counts as signed out.
  if (await getCurrentViewer().catch(() => null)) redirect(resolveRedirectUrl(origin, String(redirectUrl)));
  if (!getCurrentRuntime().auth.getOAuthClient()) redirect("/setup");
  return (
    <StandaloneLayout>
      <Card className="space-y-5 p-6 shadow-control sm:p-8">
        <div className="space-y-1.5">
          <h1 className="font-semibold text-xl tracking-tight">Sign in to Tribunal</h1>
          <p className="text-muted">
            You see the reviews of the repositories that GitHub gives you access to.
          </p>
        </div>
        {error && <SignInError error={String(error)} />}
        <form action={signInWithGitHub} className="grid">
          <RedirectInput redirectUrl={String(redirectUrl)} />
          <Button type="submit" variant="primary" size="lg">
            Continue with GitHub
          </Button>
        </form>
      </Card>
    </StandaloneLayout>
  );
}

function SignInError({ error }: { error: string }): ReactNode {
  return error === "OAuthCallbackError" ? (
    <Notice tone="danger" title="GitHub did not sign you in">
      The request was cancelled or refused. Try again, and authorize the App.
    </Notice>
  ) : (
    <Notice tone="danger" title="Signing in did not finish">
      Try again. If it keeps failing, the server's log tells the owner of this instance why.
    </Notice>
  );
}
