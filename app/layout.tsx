import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "#/components/data/providers.tsx";
import { Overlays } from "#/components/shell/overlays.tsx";
import { parseTheme, THEME_COOKIE } from "#/components/shell/theme.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";
import "@fontsource-variable/inter/index.css";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Tribunal", template: "%s · Tribunal" },
  description: "Reviews pull requests with a panel of reviewers, a critic and a judge",
  icons: "/icon.svg",
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = parseTheme((await cookies()).get(THEME_COOKIE)?.value);
  const { banner } = getCurrentRuntime().environment.server;
  return (
    <html lang="en" data-theme={theme}>
      <body className="flex min-h-dvh flex-col bg-background text-foreground text-sm antialiased">
        {banner && (
          <aside
            aria-label="About this instance"
            className="wrap-anywhere border-b bg-accent-soft px-4 py-1.5 text-center font-medium text-accent text-xs"
          >
            {banner}
          </aside>
        )}
        <Providers>
          <Overlays>{children}</Overlays>
        </Providers>
      </body>
    </html>
  );
}
