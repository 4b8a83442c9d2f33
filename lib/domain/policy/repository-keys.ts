import * as z from "zod";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { definePolicyKey } from "./define-key.ts";
import { EFFORT_LEVELS } from "./effort.ts";
import {
  createEnumSchema,
  createListSchema,
  directoryPathSchema,
  globListSchema,
  listItemSchema,
  loginSchema,
  textSchema,
} from "./fields.ts";
import { modelKeys } from "./model-keys.ts";
import { customReviewersSchema, rulesSchema } from "./team-rules.ts";

export const severityRuleSchema = z
  .strictObject({
    category: createListSchema(createEnumSchema(FINDING_CATEGORIES)),
    path: globListSchema,
    reviewer: createListSchema(createEnumSchema(REVIEWERS)),
    set: createEnumSchema(SEVERITIES),
    raise: createEnumSchema(SEVERITIES),
    cap: createEnumSchema(SEVERITIES),
    ignore: z.literal(true),
  })
  .partial()
  .refine((rule) => [rule.set, rule.raise, rule.cap, rule.ignore].filter(Boolean).length === 1, {
    error: "must have exactly one of set, raise, cap and ignore",
  });

/** The keys that a repository's `.tribunal.yml` can set. */
export const repositoryKeys = {
  trigger: definePolicyKey({
    section: "triggers",
    title: "Start a review",
    description: "On every change to a pull request, or only when a writer asks.",
    schema: createEnumSchema(["auto", "on-request"]),
    defaultValue: "auto",
  }),
  request_label: definePolicyKey({
    section: "triggers",
    title: "Request label",
    description: "A writer who adds this label requests a review.",
    schema: textSchema,
    defaultValue: "tribunal:review",
  }),
  request_users: definePolicyKey({
    section: "triggers",
    title: "Request through users",
    description: "Requesting a review from one of these users requests Tribunal's.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
    isAdvanced: true,
  }),
  request_teams: definePolicyKey({
    section: "triggers",
    title: "Request through teams",
    description: "Requesting a review from one of these teams requests Tribunal's.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
    isAdvanced: true,
  }),
  skip_base_branches: definePolicyKey({
    section: "triggers",
    title: "Skip base branches",
    description:
      "Changes to branches that match are not reviewed automatically. Their check is skipped, which passes.",
    schema: globListSchema,
    defaultValue: [],
  }),
  skip_authors: definePolicyKey({
    section: "triggers",
    title: "Skip authors",
    description: "Their changes are not reviewed automatically. Their check is skipped, which passes.",
    schema: createListSchema(loginSchema),
    defaultValue: [],
  }),
  skip_labels: definePolicyKey({
    section: "triggers",
    title: "Skip labels",
    description:
      "A pull request is not reviewed automatically while it has one of these labels from a writer. Its check is skipped, which passes.",
    schema: createListSchema(listItemSchema),
    defaultValue: [],
  }),
  review_drafts: definePolicyKey({
    section: "triggers",
    title: "Review drafts",
    description: "Review a draft pull request automatically, like any other.",
    schema: z.boolean(),
    defaultValue: false,
  }),
  quiet_seconds: definePolicyKey({
    section: "triggers",
    title: "Debounce",
    description: "How many seconds a later iteration waits for a burst of pushes or replies to end.",
    schema: z.number().min(0).max(600),
    defaultValue: 5,
    isAdvanced: true,
  }),
  skip_reviewers: definePolicyKey({
    section: "reviewers",
    title: "Skip reviewers",
    description: "These reviewers do not run. At least one must remain.",
    schema: createListSchema(createEnumSchema(REVIEWERS)).refine(
      (names) => new Set(names).size < REVIEWERS.length,
      {
        error: "must leave at least one reviewer",
      },
    ),
    defaultValue: [],
  }),
  effort: definePolicyKey({
    section: "reviewers",
    title: "Effort",
    description: "The panel's thinking effort and number of tool calls. A higher level costs more.",
    schema: createEnumSchema(EFFORT_LEVELS),
    defaultValue: "standard",
  }),
  model: definePolicyKey({
    section: "reviewers",
    title: "Model",
    description: "The model of every role that role_models does not name. Roles on one model share a cache.",
    schema: textSchema,
    defaultValue: "claude-sonnet-5-6",
  }),
  ...modelKeys,
  context_tokens: definePolicyKey({
    section: "reviewers",
    title: "Context tokens",
    description:
      "The token limit for related code in each part of a change, at standard effort. A small change gets less.",
    schema: z.int().min(0).max(50_000),
    defaultValue: 8_000,
    isAdvanced: true,
  }),
  ignore_paths: definePolicyKey({
    section: "reviewers",
    title: "Ignore paths",
    description: "Files that match are listed as not read.",
    schema: globListSchema,
    defaultValue: [],
  }),
  guideline_files: definePolicyKey({
    section: "reviewers",
    title: "Guideline files",
    description: "Rule files to read. Each glob is matched from every directory above a changed file.",
    schema: globListSchema,
    defaultValue: [
      "AGENTS.md",
      "CLAUDE.md",
      "GEMINI.md",
      "REVIEW.md",
      ".claude/rules/**/*.md",
      ".coderabbit.{yaml,yml}",
      ".cursor/BUGBOT.md",
      ".cursor/rules/**/*.mdc",
      ".cursorrules",
      ".github/copilot-instructions.md",
      ".github/instructions/**/*.instructions.md",
      ".greptile/{config.json,files.json,rules.md}",
      "greptile.json",
    ],
    isAdvanced: true,
  }),
  skill_folders: definePolicyKey({
    section: "reviewers",
    title: "Skill directories",
    description: "Where SKILL.md files are looked for.",
    schema: createListSchema(directoryPathSchema),
    defaultValue: [".agents/skills", ".claude/skills"],
    isAdvanced: true,
  }),
  spec_folder: definePolicyKey({
    section: "reviewers",
    title: "Spec directory",
    description: "Where spec.md and tasks.md files are looked for.",
    schema: directoryPathSchema,
    defaultValue: "docs/design-docs",
    isAdvanced: true,
  }),
  rules: definePolicyKey({
    section: "rules",
    title: "Rules",
    description:
      "Instructions for the files that match. A finding names its rule, and takes the rule's severity.",
    schema: rulesSchema,
    defaultValue: [],
  }),
  custom_reviewers: definePolicyKey({
    section: "rules",
    title: "Custom reviewers",
    description: "Each joins the panel when a changed file matches its paths.",
    schema: customReviewersSchema,
    defaultValue: [],
  }),
  severity_rules: definePolicyKey({
    section: "severity",
    title: "Severity rules",
    description: "Every rule that matches a finding applies, in order, after the judge has ruled.",
    schema: createListSchema(severityRuleSchema),
    defaultValue: [],
  }),
  block_at_p1: definePolicyKey({
    section: "severity",
    title: "P1 findings that block",
    description: "This many open P1 findings request changes. One P0 always does.",
    schema: z.int().min(1),
    defaultValue: 5,
    appliesImmediately: true,
  }),
  blocking_check: definePolicyKey({
    section: "severity",
    title: "Blocking check",
    description:
      "If this is off, the check is neutral where it would fail or require action, so it never blocks a merge.",
    schema: z.boolean(),
    defaultValue: true,
    appliesImmediately: true,
  }),
  settle_from_iteration: definePolicyKey({
    section: "severity",
    title: "Iteration limit",
    description:
      "From this iteration on, P1 findings that the author has answered or tried to fix do not withhold approval.",
    schema: z.int().min(2),
    defaultValue: 3,
    appliesImmediately: true,
    isAdvanced: true,
  }),
  inline_p2: definePolicyKey({
    section: "severity",
    title: "Comment on P2 inline",
    description: "Otherwise P2 findings are folded into the summary.",
    schema: z.boolean(),
    defaultValue: false,
  }),
  max_inline_comments: definePolicyKey({
    section: "severity",
    title: "Max inline comments",
    description: "Findings past this number go in the review's body.",
    schema: z.int().min(0).max(30),
    defaultValue: 30,
    isAdvanced: true,
  }),
};
