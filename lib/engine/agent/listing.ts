export function formatListing(lines: string[], hasMoreLines = false): string {
  return (
    [...lines, ...(hasMoreLines ? ["[There are more. Narrow it down.]"] : [])].join("\n") ||
    "Nothing was found."
  );
}
