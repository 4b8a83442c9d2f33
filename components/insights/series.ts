import { formatCount, formatDollars, formatDuration } from "#/components/ui/format.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type DailyTotals = ApiOutputs["insights"]["get"]["days"][number];

export type PlotConfig = {
  chartType: "bars" | "lines";
  series: { key: Exclude<keyof DailyTotals, "day">; label: string; color: string }[];
  formatValue(value: number): string;
  /** Overrides `formatValue` where it would round adjacent ticks to the same label. */
  formatTick?(value: number): string;
  isInteger?: boolean;
};

export const formatSeconds = (seconds: number | null): string =>
  seconds === null ? "–" : formatDuration(seconds * 1000);

export const DECISIONS_PLOT: PlotConfig = {
  chartType: "bars",
  series: [
    { key: "approved", label: "Approve", color: "var(--color-success)" },
    { key: "commented", label: "Comment", color: "var(--color-faint)" },
    { key: "blocked", label: "Request changes", color: "var(--color-danger)" },
    { key: "incomplete", label: "Incomplete", color: "var(--color-warning)" },
  ],
  formatValue: formatCount,
  isInteger: true,
};

export const DURATION_PLOT: PlotConfig = {
  chartType: "lines",
  series: [
    { key: "medianSeconds", label: "Median", color: "var(--color-accent)" },
    { key: "p90Seconds", label: "90th percentile", color: "var(--color-faint)" },
  ],
  formatValue: formatSeconds,
};

export const COST_PLOT: PlotConfig = {
  chartType: "bars",
  series: [{ key: "dollars", label: "Model calls", color: "var(--color-accent)" }],
  formatValue: formatDollars,
  formatTick: (dollars) =>
    dollars.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 6 }),
};
