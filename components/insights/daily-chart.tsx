import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { buildFindingsHref } from "#/components/findings/params.ts";
import { Card } from "#/components/ui/card.tsx";
import { Legend } from "./legend.tsx";
import type { DailyTotals, PlotConfig } from "./series.ts";

const AXIS_PROPS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };

const TOOLTIP_PROPS = {
  contentStyle: {
    background: "var(--color-raised)",
    borderColor: "var(--color-border)",
    borderRadius: 8,
    fontSize: 12,
  },
  itemStyle: { color: "var(--color-foreground)", padding: 0 },
  cursor: { stroke: "var(--color-border-strong)" },
  isAnimationActive: false,
};

const DAY_FORMAT = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

/** `day` is an ISO date. Recharts may also pass undefined, on which `format` would throw. */
const formatDay = (day: unknown): string => (typeof day === "string" ? DAY_FORMAT.format(new Date(day)) : "");

export function DailyChart({
  title,
  dailyTotals,
  repositoryId,
  chartType,
  series,
  formatValue,
  formatTick = formatValue,
  isInteger,
}: PlotConfig & { title: string; dailyTotals: DailyTotals[]; repositoryId: number | null }): ReactNode {
  const router = useRouter();
  function openDayFindings(day: unknown): void {
    if (typeof day === "string") router.push(buildFindingsHref({ repositoryId, from: day, to: day }));
  }
  return (
    <Card className="space-y-3 p-4">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <h2 className="font-semibold">{title}</h2>
        <Legend entries={series} />
      </div>
      <ComposedChart
        responsive
        data={dailyTotals}
        title={`${title}, by day`}
        className="h-48 w-full cursor-pointer!"
        onClick={({ activeLabel }) => openDayFindings(activeLabel)}
        margin={{ top: 10, right: 12 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-border)" />
        <XAxis {...AXIS_PROPS} dataKey="day" tickFormatter={formatDay} minTickGap={32} scale="band" />
        <YAxis
          {...AXIS_PROPS}
          width="auto"
          tickFormatter={(value) => (value === 0 ? "0" : formatTick(value))}
          niceTicks="snap125"
          allowDecimals={!isInteger}
        />
        <Tooltip
          {...TOOLTIP_PROPS}
          labelFormatter={formatDay}
          formatter={(value) => formatValue(Number(value))}
        />
        {series.map(({ key, label, color }) => {
          const seriesProps = { dataKey: key, name: label, isAnimationActive: false };
          return chartType === "bars" ? (
            <Bar key={key} {...seriesProps} stackId="all" fill={color} maxBarSize={20} />
          ) : (
            <Line
              key={key}
              {...seriesProps}
              stroke={color}
              strokeWidth={1.5}
              dot={{ r: 1.5, fill: color }}
              connectNulls
            />
          );
        })}
      </ComposedChart>
    </Card>
  );
}
