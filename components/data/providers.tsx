import type { Route } from "@orpc/contract";
import { headers } from "next/headers";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { getCurrentOrigin } from "#/components/auth/next-auth.ts";
import { readSessionCookie } from "#/lib/server/auth/cookie.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";
import { ApiProvider } from "./client.tsx";
import { LiveUpdates } from "./live-updates.tsx";

/** Wraps the root layout. It makes every page dynamic, which the CSP nonce also requires. */
export async function Providers({ children }: { children: ReactNode }): Promise<ReactNode> {
  const isSignedIn = readSessionCookie(await headers(), await getCurrentOrigin()) !== null;
  return (
    <NuqsAdapter>
      <ApiProvider contractJson={serializeContract()}>
        {isSignedIn && <LiveUpdates />}
        {children}
      </ApiProvider>
    </NuqsAdapter>
  );
}

/** Returns the API contract as JSON, which React serializes fastest. Omits unused fields, as every page embeds it. */
function serializeContract(): string {
  return JSON.stringify(getCurrentRuntime().api.contract, (key, value) =>
    key === "~orpc" ? { ...value, meta: {}, route: omitDocumentation(value.route) } : value,
  );
}

const omitDocumentation = ({ summary, description, ...route }: Route): Route => route;
