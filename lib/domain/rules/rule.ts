import type { Severity } from "#/lib/domain/findings/severity.ts";
import type { Guidance } from "./guidance.ts";
import type { RuleScope } from "./scope.ts";

/** A user-defined review instruction: a policy rule, a Markdown file, or an entry of another tool's configuration. */
export type Rule = {
  kind: "rule" | "rule_file" | "skill";
  /** A policy rule's id, a file's path, or `path#name` for an entry of a file. */
  id: string;
  /** The path of the file that contains `text`, after resolving symlinks. Null for a policy rule. */
  file: string | null;
  text: string;
  scope: RuleScope;
  /** If set, the brief lists the rule with `description`, and a role can read `file`. */
  isOnDemand?: boolean;
  /** If set, the rule is included only if it fits after the other rules, and is otherwise listed. */
  isReference?: boolean;
  description?: string;
  /** Only a policy rule has a severity, because another tool's file must not change what blocks a merge. */
  severity?: Severity;
};

/** A rule that a finding may cite. A rule that several files include has several `scopes`. */
export type CitableRule = Pick<Rule, "kind" | "id" | "severity"> & { scopes: RuleScope[] };

/**
 * `path` contains the rules for `directory`, which is empty for the root. `file` is `path` after resolving symlinks.
 */
export type RuleFile = { path: string; file: string; directory: string; text: string };

/** A file that a rule file includes. The first of `candidatePaths` that exists is read. */
export type RuleImport = Pick<Rule, "scope" | "isOnDemand" | "isReference" | "description"> & {
  candidatePaths: string[];
  line: number;
  /** False if the reference may be other text, such as a username. It is then ignored if no file exists. */
  isRequired: boolean;
};

export type ParsedRuleFile = {
  rules: Rule[];
  imports: RuleImport[];
  omittedGuidance: Guidance[];
  /** Names of Greptile rules of parent directories that do not apply in this file's directory. */
  disabledNames?: string[];
};
