"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import type { LiveEvent } from "#/lib/server/api/routers/events/events.ts";
import { useApi } from "./client.tsx";
import { createRefresher } from "./refresher.ts";

const INITIAL_RETRY_MS = 1000;
const MAX_RETRY_MS = 15_000;

/** Refetches the page's queries on server-sent events. */
export function LiveUpdates(): null {
  const [api, queryClient, router] = [useApi(), useQueryClient(), useRouter()];
  useEffect(() => {
    const refresher = createRefresher(queryClient);
    function handleEvent(event: LiveEvent): void {
      switch (event.kind) {
        case "ready":
          refresher.refreshAllQueries();
          break;
        case "changed":
          refresher.onPullChanged(event.pullId);
          break;
        case "lessons_changed":
          refresher.onLessonsChanged();
          break;
        case "access_reduced":
          queryClient.removeQueries({ type: "inactive" });
          void queryClient.invalidateQueries();
          router.refresh();
      }
    }
    const unsubscribe = subscribeToEvents(
      handleEvent,
      // `EventSource` reports no status code. If the session has expired, this call redirects to the sign-in page.
      () => api.me.call().catch(() => {}),
    );
    return () => {
      unsubscribe();
      refresher.stop();
    };
  }, [api, queryClient, router]);
  return null;
}

/** A hidden tab closes its stream, because browsers allow only six connections per origin across all tabs. */
function subscribeToEvents(onEvent: (event: LiveEvent) => void, onConnectionLost: () => void): () => void {
  let eventSource: EventSource | undefined;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  let retryMs = INITIAL_RETRY_MS;

  function closeStream(): void {
    eventSource?.close();
    clearTimeout(retryTimer);
  }

  function openStream(): void {
    closeStream();
    if (document.hidden) return;
    eventSource = new EventSource("/api/v1/events");
    eventSource.onmessage = ({ data }) => {
      retryMs = INITIAL_RETRY_MS;
      onEvent(JSON.parse(data));
    };
    eventSource.onerror = () => {
      closeStream();
      if (retryMs > INITIAL_RETRY_MS) onConnectionLost();
      retryTimer = setTimeout(openStream, retryMs);
      retryMs = Math.min(retryMs * 2, MAX_RETRY_MS);
    };
  }

  openStream();
  document.addEventListener("visibilitychange", openStream);
  return () => {
    document.removeEventListener("visibilitychange", openStream);
    closeStream();
  };
}
