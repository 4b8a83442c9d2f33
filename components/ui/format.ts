const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

// `toLocaleString` and `toLocaleDateString` are many times slower than a shared formatter.
const COUNT_FORMAT = new Intl.NumberFormat("en-US");
const DATE_FORMAT = new Intl.DateTimeFormat("en-US", { dateStyle: "medium" });
const DOLLAR_FORMAT = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export const formatCount = (count: number): string => COUNT_FORMAT.format(count);

export const formatPlural = (count: number, singularForm: string, pluralForm = `${singularForm}s`): string =>
  `${formatCount(count)} ${count === 1 ? singularForm : pluralForm}`;

export const formatShortSha = (sha: string): string => sha.slice(0, 7);

export function formatDollars(dollars: number): string {
  if (dollars > 0 && dollars < 0.005) return "<$0.01";
  return DOLLAR_FORMAT.format(dollars);
}

/** Formats `durationMs` with its two largest units, such as "3m 12s". */
export function formatDuration(durationMs: number): string {
  if (durationMs < 950) return `${(Math.max(durationMs, 0) / 1000).toFixed(1)}s`;
  const seconds = Math.round(durationMs / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

export function formatRelativeTime(date: Date, nowMs: number): string {
  const differenceMs = Math.abs(nowMs - date.getTime());
  // Tolerates clock skew, which could otherwise show a past event as in the future.
  if (differenceMs < MINUTE_MS) return "just now";
  if (differenceMs >= 30 * DAY_MS) return DATE_FORMAT.format(date);
  const [unitMs, unitSuffix] =
    differenceMs < HOUR_MS ? [MINUTE_MS, "m"] : differenceMs < DAY_MS ? [HOUR_MS, "h"] : [DAY_MS, "d"];
  const durationText = `${Math.floor(differenceMs / unitMs)}${unitSuffix}`;
  return date.getTime() > nowMs ? `in ${durationText}` : `${durationText} ago`;
}
