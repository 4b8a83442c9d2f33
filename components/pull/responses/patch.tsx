"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { CodePlaceholder } from "#/components/pull/diff/code-placeholder.tsx";
import { Hunks } from "#/components/pull/diff/hunks.tsx";

/** Renders the diff of the commit at `input.index` in a respond iteration. */
export function Patch(input: { pullId: number; iteration: number; index: number }): ReactNode {
  const query = useQuery(useApi().pulls.patch.queryOptions({ input, staleTime: "static", retry: false }));
  if (!query.data) return <CodePlaceholder query={query} />;
  return query.data.files.map(({ path, ...diff }) => (
    <div key={path}>
      <p className="wrap-anywhere border-y bg-subtle px-3 py-1.5 font-mono text-xs">{path}</p>
      <Hunks path={path} diff={diff} />
    </div>
  ));
}
