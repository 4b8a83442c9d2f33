import type { DetectedSecret } from "./secret.ts";

// Secrets that secretlint misses or reports with a wrong range. The first group, if any, is the secret. Repetitions
// that can backtrack are bounded, so matching takes linear time.
const CREDENTIAL_PATTERNS = {
  githubInstallationToken: /ghs_(?:\d{1,20}_|[A-Za-z0-9]{1,40}_eyJ)[\w-]+(?:\.[\w-]+){0,2}/dg,
  anthropicKey: /sk-ant-[a-z]{2,8}\d\d-[\w-]{32,}/dg,
  awsKeyId: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg,
  awsSecretAfterItsId: /\b(?:AKIA|ASIA)[A-Z0-9]{16}["',:\s]{1,40}([A-Za-z0-9+/]{40})(?![\w+/(])/dg,
  awsSecret:
    /secret[_-]?(?:access[_-]?)?key["'\]:=>,(\s]{1,40}((?=[a-z]{0,39}[\d+/]|(?<=["']))[a-z0-9+/]{40})(?![\w+/(])/dgi,
  awsSessionToken: /session[_-]?token["'\]:=>,(\s]{1,40}([a-z0-9+/]{100,}={0,2})/dgi,
  googleKey: /\bAIza[\w-]{35}(?![\w-])/dg,
  stripeKey: /\b[rs]k_live_[A-Za-z0-9]{24,}/dg,
  npmrcToken: /:_authToken=([\w+/=.-]{16,})/dg,
  // Digits before a delimiter are a port, as in `http://host:80?to=a@b.example`.
  urlPassword: /:\/\/[^\s:/"'`]{0,128}:(?!\d{1,5}[?#,;])([^\s/"'`]{1,256})@/dg,
  urlPasswordParameter: /[?&]password=([\w%!*+.~@^-]+)/dgi,
};

const KINDS_BY_PATTERN_NAME: Record<keyof typeof CREDENTIAL_PATTERNS, string> = {
  githubInstallationToken: "a GitHub token",
  anthropicKey: "an Anthropic key",
  awsKeyId: "an AWS key",
  awsSecretAfterItsId: "an AWS key",
  awsSecret: "an AWS key",
  awsSessionToken: "an AWS key",
  googleKey: "a Google API key",
  stripeKey: "a Stripe key",
  npmrcToken: "an npm token",
  urlPassword: "a password",
  urlPasswordParameter: "a password",
};

const PLACEHOLDER_PATTERNS = [
  /[{}<>]/,
  /^\$\(?(?:[A-Z_][A-Z\d_]*|\w{0,40}[Pp]ass\w{0,40})\)?$/,
  /^%(?:[sv]|[A-Z_]+%|\(\w+\)s)$/,
  /^(?:\*+|x+|\.+|pass|password)$/i,
  /EXAMPLE(?:KEY)?$/,
];

export function findCredentials(text: string): DetectedSecret[] {
  return Object.entries(KINDS_BY_PATTERN_NAME).flatMap(([name, kind]) =>
    [...text.matchAll(CREDENTIAL_PATTERNS[name as keyof typeof CREDENTIAL_PATTERNS])]
      .flatMap(({ indices }) => indices?.slice(-1) ?? [])
      .filter((range) => range !== undefined)
      .filter((range) => !PLACEHOLDER_PATTERNS.some((pattern) => pattern.test(text.slice(...range))))
      .map((range) => ({ kind, isRecognised: kind !== KINDS_BY_PATTERN_NAME.urlPassword, range })),
  );
}
