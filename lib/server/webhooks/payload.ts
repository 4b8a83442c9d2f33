import type { EmitterWebhookEventName } from "@octokit/webhooks";
import * as z from "zod";
import { matchesEvent } from "#/lib/adapters/github/webhook-events.ts";
import type { LabelEvent } from "#/lib/domain/records/pull.ts";

const idSchema = z.int().positive();
const numberSchema = z.int32().positive();
const nameSchema = z.string().regex(/^[^\0]{1,200}$/);
const shaSchema = z.string().regex(/^[0-9a-f]{40}$/);
const userSchema = z.object({ id: idSchema, login: nameSchema });
const checkSchema = z.object({
  head_sha: shaSchema,
  conclusion: nameSchema.nullish().catch(null),
  app: z.object({ slug: nameSchema.nullish() }).nullish(),
});

/** The payload fields that are read. No other field is stored. */
export const payloadSchema = z.object({
  action: nameSchema.nullish(),
  sender: userSchema.nullish().catch(null),
  installation: z.object({ id: idSchema }).nullish().catch(null),
  repository: z.object({ id: idSchema, name: nameSchema, owner: userSchema }).nullish().catch(null),
  pull_request: z
    .object({
      number: numberSchema,
      updated_at: z.iso.datetime().nullish().catch(null),
      draft: z.boolean().nullish().catch(null),
      head: z
        .object({ sha: shaSchema, repo: z.object({ id: idSchema }).nullish().catch(null) })
        .nullish()
        .catch(null),
      base: z
        .object({ ref: nameSchema, sha: shaSchema.nullish().catch(null) })
        .nullish()
        .catch(null),
    })
    .nullish()
    .catch(null),
  comment: z.object({ id: idSchema }).nullish().catch(null),
  review: z.object({ id: idSchema }).nullish().catch(null),
  label: z.object({ name: nameSchema }).nullish().catch(null),
  merge_group: z
    .object({ head_ref: z.string().max(500) })
    .nullish()
    .catch(null),
  sha: shaSchema.nullish().catch(null),
  state: nameSchema.nullish().catch(null),
  issue: z
    .object({ number: numberSchema, pull_request: z.object({}).nullish() })
    .nullish()
    .catch(null),
  changes: z
    .object({ base: z.object({}).nullish() })
    .nullish()
    .catch(null),
  check_run: checkSchema.nullish().catch(null),
  check_suite: checkSchema.nullish().catch(null),
});

export type DeliveryPayload = z.infer<typeof payloadSchema>;

export type IncomingDelivery = { guid: string; event: string; payload: DeliveryPayload };

/** The resource that a delivery refers to. */
export type WebhookTarget =
  | { kind: "pull"; number: number; isCodeChange: boolean }
  | { kind: "rerun" | "ci" | "ci-failure"; head: string }
  | { kind: "installations" }
  | { kind: "ignored"; reason: string; isOwnEvent?: boolean };

/** Conclusions of a check, and states of a commit status. */
const CI_FAILURE_RESULTS = ["failure", "error", "timed_out", "startup_failure"];

const PULL_EVENTS: EmitterWebhookEventName[] = [
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "pull_request_review_thread",
];
const INSTALLATION_EVENTS: EmitterWebhookEventName[] = [
  "installation",
  "installation_repositories",
  "installation_target",
  "repository",
];
const CHANGE_EVENTS: EmitterWebhookEventName[] = [
  "pull_request.opened",
  "pull_request.reopened",
  "pull_request.synchronize",
  "pull_request.ready_for_review",
];

export function getWebhookTarget(event: string, payload: DeliveryPayload, appSlug: string): WebhookTarget {
  const { action, sender, pull_request, issue, changes } = payload;
  const isEvent = (...names: EmitterWebhookEventName[]): boolean => matchesEvent({ event, action }, names);
  const isCodeChange =
    isEvent(...CHANGE_EVENTS) || (isEvent("pull_request.edited") && Boolean(changes?.base));

  // CI runs and merge queue entries that the App triggered have the App as sender, so check them before `isOwnEvent`.
  const checkPayload = payload.check_run ?? payload.check_suite;
  const isCi =
    isEvent("status") ||
    (isEvent("check_run.completed", "check_suite.completed") && checkPayload?.app?.slug !== appSlug);
  const ciHead = checkPayload?.head_sha ?? payload.sha;
  const isFailure = CI_FAILURE_RESULTS.includes(checkPayload?.conclusion ?? payload.state ?? "");
  if (isCi && ciHead) return { kind: isFailure ? "ci-failure" : "ci", head: ciHead };
  const queuedPullNumber = /\/pr-(\d{1,9})-[0-9a-f]+$/.exec(payload.merge_group?.head_ref ?? "")?.[1];
  if (queuedPullNumber) return { kind: "pull", number: Number(queuedPullNumber), isCodeChange };

  // Opening, pushing, closing and dequeuing are processed even if the App is the sender. Its other events are ignored.
  const isOwnEvent =
    sender?.login === `${appSlug}[bot]` &&
    !isCodeChange &&
    !isEvent("pull_request.closed", "pull_request.dequeued");
  if (isOwnEvent) return { kind: "ignored", reason: "Tribunal's own event", isOwnEvent };

  if (isEvent(...PULL_EVENTS) && pull_request)
    return { kind: "pull", number: pull_request.number, isCodeChange };
  if (isEvent("issue_comment")) {
    return issue?.pull_request
      ? { kind: "pull", number: issue.number, isCodeChange }
      : { kind: "ignored", reason: "not on a pull request" };
  }
  if (checkPayload && isEvent("check_run.rerequested", "check_suite.rerequested"))
    return { kind: "rerun", head: checkPayload.head_sha };
  if (isEvent(...INSTALLATION_EVENTS)) return { kind: "installations" };
  return { kind: "ignored", reason: `Tribunal does not handle ${[event, action].filter(Boolean).join(".")}` };
}

export function extractLabeling({
  action,
  label,
  sender,
  pull_request: pull,
}: DeliveryPayload): LabelEvent | null {
  if (action !== "labeled" || !label || !sender || !pull?.head || !pull.base || !pull.updated_at) return null;
  return {
    name: label.name,
    sender: sender.login,
    head: pull.head.sha,
    baseRef: pull.base.ref,
    at: pull.updated_at,
  };
}
