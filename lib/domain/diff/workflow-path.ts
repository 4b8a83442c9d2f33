const WORKFLOW_PATH_PATTERN =
  /^(?:\.github\/workflows\/[^/]+|(?:\.github\/actions\/(?:[^/]+\/)*)?action)\.ya?ml$/;

/** Whether GitHub Actions runs the file at `path`, as a workflow or as the repository's own action. */
export function isWorkflowPath(path: string): boolean {
  return WORKFLOW_PATH_PATTERN.test(path);
}
