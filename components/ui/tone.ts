export type Tone = "neutral" | "accent" | "success" | "warning" | "danger" | "merged";

export const TEXT_CLASS_BY_TONE: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  success: "text-success",
  warning: "text-warning",
  danger: "text-danger",
  merged: "text-merged",
};

export const BACKGROUND_CLASS_BY_TONE: Record<Tone, string> = {
  neutral: "bg-hover",
  accent: "bg-accent-soft",
  success: "bg-success-soft",
  warning: "bg-warning-soft",
  danger: "bg-danger-soft",
  merged: "bg-merged-soft",
};
