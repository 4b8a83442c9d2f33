"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { getCurrentOrigin, signIn, signOut } from "#/components/auth/next-auth.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

/** Starts the GitHub OAuth flow. The field `next` of `formData` is the redirect URL after sign-in. */
export async function signInWithGitHub(formData: FormData): Promise<void> {
  const redirectUrl = String(formData.get("next") || "/");
  if (!getCurrentRuntime().auth.getOAuthClient()) redirect("/sign-in?error=Configuration");
  const origin = await getCurrentOrigin();
  const requestOrigin = (await headers()).get("origin") ?? origin;
  // GitHub redirects to the public origin, which would not receive a cookie set on another origin.
  if (requestOrigin !== origin) redirect(`${origin}/sign-in?${new URLSearchParams({ next: redirectUrl })}`);
  await signIn("github", { redirectTo: redirectUrl });
}

export async function signOutOfTribunal(): Promise<void> {
  await signOut({ redirectTo: "/sign-in" });
}
