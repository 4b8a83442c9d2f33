import { useSyncExternalStore } from "react";

/** Returns `location.hash`, which is empty on the server. */
export function useUrlFragment(): string {
  return useSyncExternalStore(
    subscribeToFragment,
    () => location.hash,
    () => "",
  );
}

/** Adds `url` to the history without a request. Also notifies `useUrlFragment`, because `pushState` fires no event. */
export function pushUrl(url: string): void {
  history.pushState(null, "", url);
  dispatchEvent(new Event("hashchange"));
}

function subscribeToFragment(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  addEventListener("popstate", onChange);
  return () => {
    removeEventListener("hashchange", onChange);
    removeEventListener("popstate", onChange);
  };
}
