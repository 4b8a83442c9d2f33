import * as z from "zod";
import { hasPermission } from "#/test/fakes/github/auth/access.ts";
import type { Account } from "#/test/fakes/github/model/entities.ts";

/** The permission that each event requires. Installation events cannot be listed in a manifest. */
const PERMISSIONS_BY_EVENT: Record<string, string> = {
  check_run: "checks",
  check_suite: "checks",
  issue_comment: "issues",
  merge_group: "merge_queues",
  pull_request: "pull_requests",
  pull_request_review: "pull_requests",
  pull_request_review_comment: "pull_requests",
  pull_request_review_thread: "pull_requests",
  repository: "metadata",
  status: "statuses",
};

const PERMISSION_NAMES = [...Object.values(PERMISSIONS_BY_EVENT), "actions", "contents", "members"];
const LOCAL_HOST_PATTERN = /^(localhost|127\.|0\.0\.0\.0|\[::1\])/;

const httpUrlSchema = z.url({ protocol: /^https?$/ });

export const manifestSchema = z
  .strictObject({
    name: z.string().min(1).max(34),
    description: z.string().optional(),
    url: httpUrlSchema,
    public: z.boolean().default(false),
    redirect_url: httpUrlSchema,
    callback_urls: z.array(httpUrlSchema).max(10).default([]),
    setup_url: httpUrlSchema.optional(),
    setup_on_update: z.boolean().optional(),
    hook_attributes: z
      .strictObject({
        url: httpUrlSchema.refine(
          (text) => !LOCAL_HOST_PATTERN.test(new URL(text).hostname),
          "Hook url is not supported because it isn't reachable over the public Internet",
        ),
        active: z.boolean().default(true),
      })
      .optional(),
    default_permissions: z.partialRecord(z.enum(PERMISSION_NAMES), z.enum(["read", "write"])).default({}),
    default_events: z
      .array(z.enum(Object.keys(PERMISSIONS_BY_EVENT), "Default events unsupported"))
      .default([]),
  })
  .refine(
    (manifest) => manifest.hook_attributes || manifest.default_events.length === 0,
    "Hook url cannot be blank",
  )
  .refine(
    (manifest) =>
      manifest.default_events.every((event) =>
        hasPermission(manifest.default_permissions, PERMISSIONS_BY_EVENT[event], "read"),
      ),
    "Default events are not supported by permissions",
  );

export type AppManifest = z.infer<typeof manifestSchema>;

/** The App's registration. A pre-existing App has no manifest, and is subscribed to every event. */
export class AppRegistration {
  manifest: AppManifest | null = null;
  readonly grantsByCode = new Map<string, { manifest: AppManifest; owner: Account; expiresAtMs: number }>();
  readonly secrets: { privateKey: string; webhookSecret: string };

  constructor(secrets: { privateKey: string; webhookSecret: string }) {
    this.secrets = secrets;
  }

  isSubscribed(event: string): boolean {
    if (!this.manifest) return true;
    const { hook_attributes, default_events } = this.manifest;
    return (
      hook_attributes?.active === true && (!(event in PERMISSIONS_BY_EVENT) || default_events.includes(event))
    );
  }
}
