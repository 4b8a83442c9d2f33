import { type ApiResponse, isNotFound } from "./api.ts";
import type { AppSettings } from "./app.ts";
import { fetchApp } from "./app-owner.ts";
import { createListingClient, type ListedInstallation } from "./listings.ts";
import { createAppApi } from "./registration.ts";

/** The App's configuration on GitHub. */
export type AppRegistration = {
  permissions: Record<string, string>;
  events: string[];
  installations: ListedInstallation[];
  /** `lastStatus` is 0 if the last delivery got no response, and null if GitHub lists no delivery. */
  hook: { url: string; isJson: boolean; lastStatus: number | null } | null;
};

export async function fetchAppRegistration(settings: AppSettings): Promise<AppRegistration> {
  const api = createAppApi(settings);
  const getDataOrNull = <Data>(response: Promise<ApiResponse<Data>>): Promise<Data | null> =>
    response.then(
      ({ data }) => data,
      (error) => (isNotFound(error) ? null : Promise.reject(error)),
    );
  const [app, installations, config, deliveries] = await Promise.all([
    fetchApp(api),
    createListingClient(api).listInstallations(),
    getDataOrNull(api.requestRest("GET /app/hook/config")),
    getDataOrNull(api.requestRest("GET /app/hook/deliveries", { per_page: 1 })),
  ]);
  const lastStatus = deliveries?.[0]?.status_code ?? null;
  return {
    permissions: app.permissions as Record<string, string>,
    events: app.events,
    installations,
    hook: config?.url ? { url: config.url, isJson: config.content_type === "json", lastStatus } : null,
  };
}
