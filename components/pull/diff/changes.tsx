import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { pushUrlState, usePullUrlState } from "#/components/pull/url-state.tsx";
import { formatPlural, formatShortSha } from "#/components/ui/format.ts";
import { Select } from "#/components/ui/input.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { FileList, LineCounts } from "./file-list.tsx";
import { FilePane } from "./file-pane.tsx";
import { listFiles } from "./files.ts";

type ChangedFilesResponse = ApiOutputs["pulls"]["files"];

export function ChangesTab({ pull }: { pull: PullResponse }): ReactNode {
  const urlState = usePullUrlState();
  const iteration = urlState.iteration || undefined;
  const query = useChangedFiles(pull, iteration);
  const files = query.data?.files;
  const sumLineCounts = (key: "additions" | "deletions"): number =>
    files?.reduce((lineCount, file) => lineCount + file[key], 0) ?? 0;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Select
          aria-label="Version of the change"
          value={iteration ?? ""}
          onChange={({ target }) => pushUrlState({ tab: "changes", iteration: Number(target.value) || null })}
          className="w-full lg:w-72"
        >
          <option value="">As it is now{pull.head && ` (${formatShortSha(pull.head)})`}</option>
          {pull.iterations.toReversed().map(({ number, head }) => (
            <option key={number} value={number}>
              As iteration {number} saw it ({formatShortSha(head)})
            </option>
          ))}
        </Select>
        {files && (
          <p className="flex items-center gap-2 text-muted">
            {formatPlural(files.length, "file")}{" "}
            <LineCounts additions={sumLineCounts("additions")} deletions={sumLineCounts("deletions")} />
          </p>
        )}
      </div>
      <QueryBoundary query={query}>
        {(changedFiles) => (
          <DiffBrowser pull={pull} changedFiles={changedFiles} iteration={iteration} path={urlState.file} />
        )}
      </QueryBoundary>
    </>
  );
}

/**
 * Loads the changed files of `pull` at `iteration`. The query key includes every dependency of the response, so a live
 * update refetches only if one changed.
 */
function useChangedFiles(
  pull: PullResponse,
  iteration: number | undefined,
): UseQueryResult<ChangedFilesResponse> {
  const { queryKey, ...options } = useApi().pulls.files.queryOptions({
    input: { pullId: pull.id, iteration },
  });
  const cacheDependencies = [
    pull.head,
    pull.baseRef,
    pull.iterations.length,
    pull.findings.map(({ locatedAt }) => locatedAt),
  ];
  return useQuery({
    ...options,
    queryKey: [...queryKey, iteration, cacheDependencies],
    // Keeps the list mounted, with its filter and scroll position, while the same iteration is refetched.
    placeholderData: (previousData, query) =>
      query?.queryKey.at(-2) === iteration ? previousData : undefined,
    staleTime: "static",
    retry: false,
  });
}

type DiffBrowserProps = {
  pull: PullResponse;
  changedFiles: ChangedFilesResponse;
  iteration?: number;
  path: string | null;
};

function DiffBrowser({
  pull,
  changedFiles: { head, files, placements },
  iteration,
  path,
}: DiffBrowserProps): ReactNode {
  const listedFiles = listFiles(files, placements, pull.findings);
  const file = path
    ? listedFiles.find((entry) => entry.path === path || entry.change?.oldPath === path)
    : listedFiles[0];
  const unlocatedFindings = pull.findings.filter(
    ({ status, number }) => status === "open" && placements.every((entry) => entry.number !== number),
  );
  if (listedFiles.length === 0) return <EmptyState icon={FileDiff} title="This changes no file" />;
  return (
    <>
      {unlocatedFindings.length > 0 && !iteration && (
        <Notice>
          No review has yet followed {formatPlural(unlocatedFindings.length, "open finding")} to{" "}
          {formatShortSha(head)}. Choose an earlier version to see{" "}
          {unlocatedFindings.length === 1 ? "it" : "them"} on the code.
        </Notice>
      )}
      <div className="grid items-start gap-4 lg:grid-cols-[18rem_minmax(0,1fr)]">
        <FileList files={listedFiles} selectedPath={file?.path} iteration={iteration} />
        {file ? (
          <FilePane
            pull={pull}
            revision={{ head, iteration }}
            file={file}
            adjacentFiles={[
              listedFiles[listedFiles.indexOf(file) - 1],
              listedFiles[listedFiles.indexOf(file) + 1],
            ]}
          />
        ) : (
          <EmptyState icon={FileDiff} title="That file is not in this version of the change">
            Choose one from the list.
          </EmptyState>
        )}
      </div>
    </>
  );
}
