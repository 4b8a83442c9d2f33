import * as z from "zod";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { channelsSchema } from "./channels.ts";
import { definePolicyKey } from "./define-key.ts";
import {
  createEnumSchema,
  createListSchema,
  dollarsSchema,
  globListSchema,
  globSchema,
  listItemSchema,
  loginSchema,
  textSchema,
} from "./fields.ts";
import { allowedModelsKey } from "./model-keys.ts";
import { repositoryKeys } from "./repository-keys.ts";
import { ticketKeys } from "./ticket-keys.ts";

export const POLICY_MODES = ["observe", "advise", "decide"] as const;

export const priceSchema = z.strictObject({
  input: z.number().min(0),
  output: z.number().min(0),
  cache_read: z.number().min(0),
  cache_write: z.number().min(0).optional(),
});

const adminKeys = {
  mode: definePolicyKey({
    section: "mode",
    title: "Mode",
    description: "Whether decisions stay in the dashboard, are posted as comments, or approve and block.",
    schema: createEnumSchema(POLICY_MODES),
    defaultValue: "advise",
    appliesImmediately: true,
  }),
  hold: definePolicyKey({
    section: "mode",
    title: "Require approval for",
    description: "These wait in the inbox until a writer approves, edits or rejects them.",
    schema: createListSchema(createEnumSchema([...DECISIONS, "fixes"])),
    defaultValue: [],
    appliesImmediately: true,
  }),
  trusted_authors: definePolicyKey({
    section: "triggers",
    title: "Trusted authors",
    description: "Their changes are reviewed automatically and can be approved, even without write access.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
    appliesImmediately: true,
  }),
  trusted_bots: definePolicyKey({
    section: "triggers",
    title: "Trusted bots",
    description: "Their comments are read. Any other bot can only reply to findings on its own pull request.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
    isAdvanced: true,
  }),
  ...ticketKeys,
  respond: definePolicyKey({
    section: "respond",
    title: "Respond to reviews",
    description: "Answer writers' comments on its own pull requests, and push fixes to their branches.",
    schema: z.boolean(),
    defaultValue: false,
    appliesImmediately: true,
  }),
  fix_on_request: definePolicyKey({
    section: "respond",
    title: "Fix on request",
    description: "Push a fix only when a writer comments `fix`. `respond` includes this.",
    schema: z.boolean(),
    defaultValue: false,
    appliesImmediately: true,
  }),
  own_branches: definePolicyKey({
    section: "respond",
    title: "Own branches",
    description: "A pull request from a branch that matches is Tribunal's own.",
    schema: globListSchema,
    defaultValue: ["claude/**"],
    appliesImmediately: true,
  }),
  own_authors: definePolicyKey({
    section: "respond",
    title: "Own authors",
    description: "A pull request by one of these is Tribunal's own.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
    appliesImmediately: true,
    isAdvanced: true,
  }),
  own_labels: definePolicyKey({
    section: "respond",
    title: "Own labels",
    description: "A pull request with one of these labels is Tribunal's own.",
    schema: createListSchema(listItemSchema),
    defaultValue: [],
    appliesImmediately: true,
    allowsSpaces: true,
    isAdvanced: true,
  }),
  yield_after: definePolicyKey({
    section: "respond",
    title: "Max rounds of disagreement",
    description: "After this many rounds of disagreement it does as the reviewer asked.",
    schema: z.int().min(0),
    defaultValue: 2,
    isAdvanced: true,
  }),
  merge: definePolicyKey({
    section: "merge",
    title: "Merge pull requests",
    description: "Merge once a writer has consented, the review does not block and CI has passed.",
    schema: z.boolean(),
    defaultValue: false,
    appliesImmediately: true,
  }),
  merge_label: definePolicyKey({
    section: "merge",
    title: "Auto-merge label",
    description: "A writer who adds this label consents to merging that commit.",
    schema: textSchema,
    defaultValue: "auto-merge-allowed",
    appliesImmediately: true,
  }),
  merge_method: definePolicyKey({
    section: "merge",
    title: "Merge method",
    description: "Auto selects a method that the repository allows.",
    schema: createEnumSchema(["auto", "merge", "squash", "rebase"]),
    defaultValue: "auto",
    appliesImmediately: true,
  }),
  blocking_labels: definePolicyKey({
    section: "merge",
    title: "Blocking labels",
    description: "Any of these stops a merge. Letter case, spaces and dashes do not matter.",
    schema: createListSchema(listItemSchema),
    defaultValue: ["do-not-merge", "wip"],
    appliesImmediately: true,
    allowsSpaces: true,
  }),
  protected_paths: definePolicyKey({
    section: "merge",
    title: "Protected paths",
    description:
      "Never edited, nor merged on the label alone. Workflows and .tribunal.yml are always protected.",
    // A leading `!glob` is valid here, as an exception to the defaults.
    schema: createListSchema(globSchema),
    defaultValue: ["/.github", "CODEOWNERS"],
    appliesImmediately: true,
  }),
  expect_ci: definePolicyKey({
    section: "merge",
    title: "Expect CI",
    description: "A commit with no CI result is not merged. Disable this if the repository has no CI.",
    schema: z.boolean(),
    defaultValue: true,
    appliesImmediately: true,
  }),
  ci_wait_seconds: definePolicyKey({
    section: "merge",
    title: "CI start timeout (seconds)",
    description: "A new commit is not merged sooner than this.",
    schema: z.number().min(0).max(3600),
    defaultValue: 60,
    appliesImmediately: true,
    isAdvanced: true,
  }),
  notify: definePolicyKey({
    section: "notify",
    title: "Channels",
    description: "Mattermost, Slack or signed webhooks, each with the events that it is sent.",
    schema: channelsSchema,
    defaultValue: [],
  }),
};

type LockableKey = keyof typeof repositoryKeys | keyof typeof adminKeys;

const LOCKABLE_KEYS = Object.keys({ ...adminKeys, ...repositoryKeys }) as [LockableKey, ...LockableKey[]];

/** Keys that grant permissions or control spending, so write access to a repository is not enough to set them. */
export const operatorKeys = {
  ...adminKeys,
  locked_keys: definePolicyKey({
    section: "locks",
    title: "Locked keys",
    description: "Later layers cannot set these keys. Only the instance and an account can lock a key.",
    schema: createListSchema(createEnumSchema(LOCKABLE_KEYS)),
    defaultValue: [],
    appliesImmediately: true,
  }),
  max_usd_per_iteration: definePolicyKey({
    section: "limits",
    title: "Max cost per review",
    description: "At this limit the review is incomplete.",
    schema: dollarsSchema,
    defaultValue: 5,
  }),
  max_usd_per_pull: definePolicyKey({
    section: "limits",
    title: "Max cost per pull request",
    description: "At this limit further reviews of it are incomplete.",
    schema: dollarsSchema,
    defaultValue: 20,
  }),
  max_usd_per_month: definePolicyKey({
    section: "limits",
    title: "Max cost per month",
    description: "For the whole account, by the month in UTC. At this limit reviews wait.",
    schema: dollarsSchema,
    defaultValue: 200,
  }),
  allowed_models: allowedModelsKey,
  model_prices: definePolicyKey({
    section: "limits",
    title: "Model prices",
    description:
      "Dollars per million tokens of input, output, cache_read and optionally cache_write. A price can be 0.",
    schema: z.record(textSchema, priceSchema),
    defaultValue: {},
    isAdvanced: true,
  }),
};
