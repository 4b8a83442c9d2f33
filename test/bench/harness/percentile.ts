/** Returns the smallest value that at least `fraction` of `values` do not exceed. */
export function computePercentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1] as number;
}
