/** The state of a finding whose review was held. It is stored on the finding, so it outlives that review. */
export type HoldStatus = "held" | "rejected" | "released";

type HoldableFinding = { holdStatus: HoldStatus | null };

/** A withheld finding appears only in the dashboard and the API: never on GitHub, and never in a notification. */
export function isWithheld({ holdStatus }: HoldableFinding): boolean {
  return holdStatus === "held" || holdStatus === "rejected";
}

export function omitWithheld<Finding extends HoldableFinding>(findings: Finding[]): Finding[] {
  return findings.filter((finding) => !isWithheld(finding));
}
