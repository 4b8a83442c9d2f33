import { crc32 } from "node:zlib";
import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import {
  computeRollupState,
  computeSuiteOutcome,
  listCheckSuites,
  listLatestRuns,
  listLatestStatuses,
} from "#/test/fakes/github/model/checks.ts";
import type {
  Annotation,
  CheckRun,
  CheckSuite,
  CommitStatus,
  Repository,
} from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import {
  buildConnection,
  type GraphNode,
  type PagingArguments,
  rejectUnknownArguments,
  type Viewer,
} from "./resolver.ts";

interface CheckFilter {
  appId?: number;
  checkName?: string;
  checkType?: "ALL" | "LATEST";
}

export function buildCheckFields(viewer: Viewer, repository: Repository, oid: string): GraphNode {
  return {
    statusCheckRollup: () => toRollupNode(viewer, repository, oid),
    checkSuites: ({ filterBy, ...paging }: PagingArguments & { filterBy?: CheckFilter }) => {
      authorizeCaller(viewer.caller, repository, { permission: "checks:read" });
      const suites = listCheckSuites(repository, oid).filter(
        (suite) => !filterBy || filterCheckRuns(suite, filterBy).length > 0,
      );
      return buildConnection(suites, paging, (suite) => toCheckSuiteNode(viewer, suite));
    },
  };
}

export function toCheckRunNode(viewer: Viewer, run: CheckRun): GraphNode {
  return {
    __typename: "CheckRun",
    id: encodeNodeId(run),
    databaseId: run.id,
    name: run.name,
    status: run.status.toUpperCase(),
    conclusion: run.conclusion?.toUpperCase() ?? null,
    title: run.output.title,
    summary: run.output.summary,
    text: run.output.text,
    annotations: (paging: PagingArguments) =>
      buildConnection(run.output.annotations, paging, toAnnotationNode),
    externalId: run.externalId,
    detailsUrl: run.detailsUrl,
    startedAt: run.startedAt,
    completedAt: run.completedAt,
    checkSuite: () => toCheckSuiteNode(viewer, run.suite),
  };
}

function toCheckSuiteNode(viewer: Viewer, suite: CheckSuite): GraphNode {
  const { status, conclusion } = computeSuiteOutcome(suite);
  const { app } = suite;
  return {
    id: encodeNodeId(suite),
    databaseId: suite.id,
    status: status.toUpperCase(),
    conclusion: conclusion?.toUpperCase() ?? null,
    updatedAt: viewer.githubState.formatTimestamp(suite.updatedAtMs),
    app: { id: encodeNodeId(app), databaseId: app.id, slug: app.slug, name: app.slug },
    checkRuns: ({ filterBy, ...paging }: PagingArguments & { filterBy?: CheckFilter }) =>
      buildConnection(filterCheckRuns(suite, filterBy), paging, (run) => toCheckRunNode(viewer, run)),
    workflowRun: () => {
      if (app !== viewer.githubState.ciApp) return null;
      authorizeCaller(viewer.caller, suite.repository, { permission: "actions:read" });
      const { name, event } = suite.workflowRun ?? { name: "CI", event: "pull_request" };
      return { event, workflow: { databaseId: crc32(name), name } };
    },
  };
}

function filterCheckRuns(suite: CheckSuite, filter: CheckFilter | undefined): CheckRun[] {
  const { appId, checkName, checkType, ...unknownArguments } = filter ?? {};
  rejectUnknownArguments("CheckRunFilter", unknownArguments);
  if (appId && appId !== suite.app.id) return [];
  return (checkType === "ALL" ? suite.runs : listLatestRuns(suite)).filter(
    (run) => !checkName || run.name === checkName,
  );
}

/** Returns the status check rollup of the commit `oid`, or null if it has no check run or status. */
export function toRollupNode(viewer: Viewer, repository: Repository, oid: string): GraphNode | null {
  const { caller } = viewer;
  const runs = listCheckSuites(repository, oid).flatMap(listLatestRuns);
  const statuses = listLatestStatuses(repository, oid);
  if (runs.length + statuses.length === 0) return null;
  if (runs.length > 0) authorizeCaller(caller, repository, { permission: "checks:read" });
  if (statuses.length > 0) authorizeCaller(caller, repository, { permission: "statuses:read" });

  return {
    state: computeRollupState(repository, oid),
    contexts: (paging: PagingArguments) =>
      buildConnection([...runs, ...statuses], paging, (context) =>
        context.kind === "CheckRun" ? toCheckRunNode(viewer, context) : toStatusNode(context),
      ),
  };
}

function toStatusNode(status: CommitStatus): GraphNode {
  const { kind, context, state, description, createdAt } = status;
  return {
    __typename: kind,
    id: encodeNodeId(status),
    context,
    state: state.toUpperCase(),
    description,
    createdAt,
    targetUrl: null,
  };
}

function toAnnotationNode(annotation: Annotation): GraphNode {
  return {
    path: annotation.path,
    annotationLevel: annotation.annotation_level.toUpperCase(),
    title: annotation.title ?? null,
    message: annotation.message,
    rawDetails: annotation.raw_details ?? null,
    location: {
      start: { line: annotation.start_line, column: annotation.start_column ?? null },
      end: { line: annotation.end_line, column: annotation.end_column ?? null },
    },
  };
}
