import type {
  SecretLintRuleContext as Context,
  SecretLintRuleHandlerCreator as Rule,
  SecretLintSourceCode as Source,
} from "@secretlint/types";
import type { DetectedSecret, OffsetRange } from "./secret.ts";

const EXCLUDED_RULE_IDS = new Set(
  [
    "filter-comments", // Lets the scanned text disable the other rules.
    "gcp", // Reads files from disk.
    "aws", // Reports the name of the variable in place of the end of the key.
    "basicauth", // These three report the text around the secret too, which would hide it from review.
    "database-connection-string",
    "privatekey",
  ].map((name) => `@secretlint/secretlint-rule-${name}`),
);

const KINDS_BY_VENDOR: Record<string, string> = {
  github: "a GitHub token",
  slack: "a Slack token",
  npm: "an npm token",
  openai: "an OpenAI key",
  anthropic: "an Anthropic key",
};

let rulesPromise: Promise<Rule[]> | undefined;

/**
 * Runs secretlint's rules without its core, whose profiler retains the timings of every run and searches them on each
 * new run.
 */
export async function findVendorTokens(content: string): Promise<DetectedSecret[]> {
  rulesPromise ??= loadRules();
  const secrets: DetectedSecret[] = [];
  const createRuleContext = ({ meta }: Rule): Context =>
    ({
      createTranslator: () => () => null,
      report: ({ range }: { range: OffsetRange }) =>
        secrets.push({ kind: getSecretKind(meta.id), isRecognised: true, range }),
    }) as unknown as Context;
  const source = { content, filePath: "text" } as Source;

  await Promise.all(
    (await rulesPromise).map((rule) => rule.create(createRuleContext(rule), {}).file?.(source)),
  );
  return secrets;
}

function getSecretKind(ruleId: string): string {
  const vendor = ruleId.replace("@secretlint/secretlint-rule-", "");
  return KINDS_BY_VENDOR[vendor] ?? `a token for ${vendor}`;
}

async function loadRules(): Promise<Rule[]> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  // The types also allow declarative rules with no `create`. The pinned preset has none, and one would throw in
  // `findVendorTokens`.
  return preset.rules.filter((rule) => !EXCLUDED_RULE_IDS.has(rule.meta.id)) as Rule[];
}
