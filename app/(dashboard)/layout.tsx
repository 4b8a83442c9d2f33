import { redirect } from "next/navigation";
import { connection } from "next/server";
import type { ReactNode } from "react";
import type { RequestError } from "#/components/data/query-client.ts";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { UnavailablePage } from "#/components/shell/error-pages.tsx";
import { DashboardShell } from "#/components/shell/shell.tsx";
import { StandaloneLayout } from "#/components/shell/standalone.tsx";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await connection();
  if (!getCurrentRuntime().services) redirect("/setup");
  const [viewer] = await Promise.all([server.me(), server.lists.inboxCount()]).catch((error: RequestError) =>
    error.status === 503 ? [] : Promise.reject(error),
  );
  if (!viewer)
    return (
      <StandaloneLayout>
        <UnavailablePage />
      </StandaloneLayout>
    );
  return (
    <QueryHydrationBoundary>
      <DashboardShell viewer={viewer}>{children}</DashboardShell>
    </QueryHydrationBoundary>
  );
}
