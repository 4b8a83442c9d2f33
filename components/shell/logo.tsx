import Link from "next/link";
import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <Link
      href="/"
      prefetch={false}
      className="flex w-fit items-center gap-2 rounded font-semibold text-base tracking-tight"
    >
      <span className="size-5 bg-[url(/icon.svg)] bg-contain" />
      Tribunal
    </Link>
  );
}
