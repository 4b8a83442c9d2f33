import { Octokit } from "@octokit/core";
import { createApi } from "#/lib/adapters/github/api.ts";
import { GitHubClientError } from "#/lib/adapters/github/errors.ts";
import { prestartThreads } from "#/lib/adapters/syntax/threads.ts";
import { type PublishOutcome, publishResult, readActionPull } from "#/lib/cli/action/publish.ts";
import { type PullReview, reviewPull } from "#/lib/cli/action/review-pull.ts";
import {
  readRunnerContext,
  stopWorkflowCommands,
  writeJobSummary,
  writeOutputs,
} from "#/lib/cli/action/runner.ts";
import { EXIT_STATUS, getReviewExitStatus, reportCliError, UsageError } from "#/lib/cli/exit.ts";
import { renderBodyFinding } from "#/lib/domain/comments/finding.ts";
import { formatIssueCounts } from "#/lib/domain/comments/headline.ts";
import { computeConclusion } from "#/lib/domain/findings/decision.ts";
import { countBySeverity } from "#/lib/domain/findings/severity.ts";
import {
  getFindingContent,
  listOpenFindings,
  renderActionSummary,
} from "#/lib/domain/github-action/posts.ts";
import { joinBlocks, sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { formatAnnotation, toAnnotations } from "#/lib/domain/report/to-annotations.ts";

type JobResult = { exitStatus: number; annotations: string };

const NO_KEY_MESSAGE = "Set the anthropic-api-key input, or choose a provider with TRIBUNAL_MODEL_PROVIDER.";
const WITHHELD_KEY_MESSAGE =
  "There is no model key, because GitHub gives no repository secrets to a pull_request run from a fork or from Dependabot. To review such pull requests, use the pull_request_target event.";

/** The entry point of `action.yml`. Only `annotations`, which are escaped, are printed while commands are enabled. */
export async function runActionCommand(): Promise<number> {
  let jobResult: JobResult;
  {
    using _commandSuspension = stopWorkflowCommands();
    jobResult = await runJob().catch(reportJobError);
  }
  process.stdout.write(jobResult.annotations);
  return jobResult.exitStatus;
}

async function runJob(): Promise<JobResult> {
  const context = readRunnerContext(process.env);
  const { github, address, environment, inputs } = context;
  if (!environment.model)
    throw new UsageError(context.areSecretsWithheld ? WITHHELD_KEY_MESSAGE : NO_KEY_MESSAGE);
  prestartThreads();
  const octokit = new Octokit({ baseUrl: github.apiUrl, auth: github.token, userAgent: "tribunal" });
  const api = createApi(octokit, github.apiUrl);
  const pull = await readActionPull(api, address).catch((error: Error) => {
    const hint =
      error instanceof GitHubClientError
        ? 'The job needs "contents: read" and access to "pull-requests".'
        : "Re-run the job.";
    throw new UsageError(`Could not read pull request #${address.number}. ${hint} ${error.message}`);
  });
  if (pull.state !== "open") throw new UsageError(`Pull request #${address.number} is ${pull.state}.`);
  if (pull.head !== context.head)
    throw new UsageError(`This run is for ${context.head}, and the pull request's head is ${pull.head}.`);

  const review = await reviewPull(api, pull, context);
  const openFindings = listOpenFindings(review.state);
  const findings = openFindings.map((finding) => ({ ...finding.original, ...getFindingContent(finding) }));
  const { verdict } = computeConclusion(findings, { isComplete: review.failures.length === 0, blockAtP1: 1 });
  const isFailing =
    getReviewExitStatus({ verdict: "NEEDS_CHANGES", findings }, inputs.failOn) !== EXIT_STATUS.PASS;
  const actionResult = { ...review, isFailing };
  const publication = await publishResult(api, address, pull, actionResult);
  const isPosted = publication.status === "posted";
  const notices = [...review.notices, ...listPublicationNotices(publication)];

  writeJobSummary(
    joinBlocks([
      renderActionSummary({ ...actionResult, notices }, isPosted ? publication.pull : pull),
      ...findings.map((finding) => renderBodyFinding(finding)),
    ]),
  );
  writeReviewOutputs(verdict, review, publication);
  const failureText = `${formatIssueCounts(findings)}. The job fails because fail-on is ${inputs.failOn}.`;
  return {
    exitStatus:
      publication.status === "failed"
        ? EXIT_STATUS.INCOMPLETE
        : getReviewExitStatus({ verdict, findings }, inputs.failOn),
    annotations:
      toAnnotations({ findings: isPosted ? [] : findings, failures: review.failures, notices }) +
      (isFailing ? formatAnnotation("error", failureText, { title: "Tribunal" }) : ""),
  };
}

function writeReviewOutputs(
  verdict: string,
  { state, costUsd }: PullReview,
  publication: PublishOutcome,
): void {
  const { P0, P1, P2 } = countBySeverity(listOpenFindings(state));
  writeOutputs({
    verdict,
    "p0-count": P0,
    "p1-count": P1,
    "p2-count": P2,
    "cost-usd": costUsd.toFixed(4),
    posted: String(publication.status === "posted"),
  });
}

function listPublicationNotices(publication: PublishOutcome): string[] {
  switch (publication.status) {
    case "posted":
      return [];
    case "read_only":
      return ['The token is read-only, so findings are annotations. Comments need "pull-requests: write".'];
    case "superseded":
      return ["A push or another run superseded this review, so it was not posted."];
    case "failed":
      return [`Posting failed, so re-run the job. ${publication.reason}`];
  }
}

function reportJobError(error: unknown): JobResult {
  const message = error instanceof Error ? error.message : String(error);
  writeJobSummary(joinBlocks(["**Not reviewed**", sanitizeInlineMarkdown(message)]));
  writeOutputs({ verdict: "INCOMPLETE", posted: "false" });
  return {
    exitStatus: reportCliError(error),
    annotations: formatAnnotation("error", message, { title: "Not reviewed" }),
  };
}
