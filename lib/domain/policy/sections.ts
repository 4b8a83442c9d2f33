/** The policy sections, in display order for the editor and the manual. */
export const POLICY_SECTIONS = {
  mode: { title: "Mode and holds", description: "What reaches GitHub, and what waits for approval first." },
  triggers: { title: "Triggers", description: "When a review starts, and for whom." },
  reviewers: { title: "Reviewers", description: "The panel's roles, models and inputs." },
  rules: { title: "Team rules", description: "What your team checks beyond the built-in reviewers." },
  tickets: {
    title: "Tickets",
    description:
      "Which private tickets a review may read. Everyone who can read the repository can then see them.",
  },
  severity: { title: "Severity and thresholds", description: "How findings become a decision." },
  respond: {
    title: "Responding",
    description: "Replies and fixes for review comments on Tribunal's own pull requests.",
  },
  merge: { title: "Merging", description: "When Tribunal may merge." },
  notify: { title: "Notifications", description: "The channels and the events that each one receives." },
  locks: { title: "Locks", description: "Keys that no later layer can change." },
  limits: { title: "Spending limits", description: "Only the owner of the instance sets these." },
} as const;

export type PolicySectionName = keyof typeof POLICY_SECTIONS;
