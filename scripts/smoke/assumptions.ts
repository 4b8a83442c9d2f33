/** Tribunal's assumptions about GitHub and the model provider, in check order. */
export const DESCRIPTIONS_BY_ASSUMPTION = {
  "model-access": "The provider accepts the credentials and Tribunal's requests for each model.",
  "tool-calls": "Each model calls a tool and uses its result.",
  "output-schema": "The provider accepts both output schemas, and the answers match them.",
  "prompt-cache": "The second turn of a conversation reads the prompt cache.",
  "pull-query": "An installation token can run the pull request query, which returns the head commit.",
  "line-anchors": "Review comments stay on their lines: a range of the head, and a deleted line.",
  "suggestion-block": "A comment with a suggestion block is returned unchanged.",
  "thread-resolution": "The App can resolve its review threads.",
  "invalid-anchor": "A review with a comment outside the diff is rejected with status 422.",
  approval: "The App can approve a commit.",
  "review-dismissal": "The App can request changes and dismiss that review.",
  "update-refs": "updateRefs moves a branch with an installation token.",
  "update-refs-outdated-sha": "updateRefs does not move a branch if beforeOid is outdated.",
  "signed-commit": "GitHub signs a commit that the App creates without an author.",
  "merge-outdated-sha": "A merge that names an outdated head is rejected with status 409.",
  "check-run-update": "A completed check run can be edited in place.",
  review: "Polling finds the pull request, git fetches it, and its review completes and is posted.",
  "shared-prompt-cache": "The first call of a role reads the prompt prefix that another role cached.",
  markers: "The hidden markers of the summary and the review are returned unchanged.",
  "newest-check-run": "GitHub reports the newest check run of the App at a commit.",
  reply: "Polling finds a question in a review thread, and the App answers in that thread.",
  fix: "A fix command results in a commit on the branch, and a reply that names it.",
  "second-review": "Polling finds the new head, and its review results in a passing check.",
  merge: "After a writer adds the merge label, the App merges at the expected head.",
} as const;

export type AssumptionName = keyof typeof DESCRIPTIONS_BY_ASSUMPTION;
