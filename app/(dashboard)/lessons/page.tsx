import type { Metadata } from "next";
import type { ReactNode } from "react";
import { QueryHydrationBoundary, server } from "#/components/data/server.tsx";
import { Lessons } from "#/components/lessons/lessons.tsx";

export const metadata: Metadata = { title: "Lessons" };

export default async function LessonsPage(): Promise<ReactNode> {
  await server.lessons.tally();
  return (
    <QueryHydrationBoundary>
      <Lessons />
    </QueryHydrationBoundary>
  );
}
