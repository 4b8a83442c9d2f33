export const AUDIT_TOPICS = [
  "decisions",
  "findings",
  "holds",
  "requests",
  "refusals",
  "lessons",
  "policy",
  "connections",
  "instance",
] as const;
