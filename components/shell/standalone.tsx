import clsx from "clsx";
import type { ReactNode } from "react";
import { Logo } from "./logo.tsx";

/** The layout of pages that need no session, without a sidebar. */
export function StandaloneLayout({ isWide, children }: { isWide?: boolean; children: ReactNode }): ReactNode {
  return (
    <>
      <header className="flex h-14 items-center px-5">
        <Logo />
      </header>
      <main
        className={clsx(
          "mx-auto w-full space-y-6 px-4 pb-16",
          isWide ? "max-w-2xl pt-6" : "max-w-md pt-[12vh]",
        )}
      >
        {children}
      </main>
    </>
  );
}
