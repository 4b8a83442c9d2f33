/** `target` and `met` are null for a measurement that has no target. */
export type BenchmarkRow = {
  name: string;
  value: number;
  unit: string;
  baseline: number | null;
  target: number | null;
  met: boolean | null;
};

type BenchmarkTarget = { baseline?: number; atMost?: number; atLeast?: number };

export function buildBenchmarkRow(
  name: string,
  value: number,
  unit: string,
  { baseline, atMost, atLeast }: BenchmarkTarget = {},
): BenchmarkRow {
  const target = atMost ?? atLeast;
  return {
    name,
    value: roundValue(value),
    unit,
    baseline: baseline === undefined ? null : roundValue(baseline),
    target: target === undefined ? null : roundValue(target),
    met: target === undefined ? null : value <= (atMost ?? value) && value >= (atLeast ?? value),
  };
}

export async function measureSeconds(callback: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await callback();
  return (performance.now() - startedAt) / 1000;
}

/** Runs `measureValue` sequentially `runCount` times, and returns the median. `runCount` must be odd. */
export async function measureMedian(runCount: number, measureValue: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < runCount) values.push(await measureValue());
  return computeMedian(values);
}

/** Returns the median of `values`, whose length must be odd. */
export function computeMedian(values: number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) / 2] as number;
}

export function formatTable(rows: BenchmarkRow[]): string {
  const cellsByRow = rows.map(({ name, value, unit, baseline, target, met: isTargetMet }) =>
    [name, value, unit, baseline, target, isTargetMet === null ? null : isTargetMet ? "yes" : "NO"].map(
      (cell) => `${cell ?? "-"}`,
    ),
  );
  const lines = [["name", "value", "unit", "baseline", "target", "met"], ...cellsByRow];
  const getColumnWidth = (columnIndex: number) =>
    Math.max(...lines.map((line) => line[columnIndex]?.length ?? 0));
  return lines
    .map((line) =>
      line
        .map((cell, columnIndex) => cell.padEnd(getColumnWidth(columnIndex)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

const roundValue = (value: number): number => Number(value.toFixed(3));
