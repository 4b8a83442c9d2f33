import { executeWrite } from "#/lib/adapters/github/execute-write.ts";
import type { PullComment, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { SelfContainedWrite } from "#/lib/domain/pull/write.ts";
import type { SmokeContext } from "./context.ts";
import { type PullObservation, pollUntil } from "./poll-runtime.ts";
import { DEFECT_LINE, SOURCE_PATH } from "./sample-change.ts";

/**
 * Addresses `text` to the App as the user, and waits for the App's reply in the same thread. Uses the unresolved
 * thread on the defective line, or starts one if the model raised no finding there.
 */
export async function requestThreadReply(
  context: SmokeContext,
  text: string,
): Promise<PullObservation & { reply: PullComment }> {
  const { services, installation, userApi, pull } = context;
  const body = `@${(await services.github.getIdentity()).slug} ${text}`;
  const { head, threads } = await installation.readPull(pull);
  const thread = threads.find(
    ({ isResolved, path, side, line }) =>
      !isResolved && path === SOURCE_PATH && side === "head" && line === DEFECT_LINE,
  );
  const anchor = { path: SOURCE_PATH, side: "RIGHT", line: DEFECT_LINE, startLine: null } as const;
  const write: SelfContainedWrite = thread?.comments[0]
    ? { kind: "comment", body, inThreadOf: thread.comments[0].id }
    : {
        kind: "review",
        head,
        event: "COMMENT",
        body: "A test review.",
        comments: [{ anchor, body }],
        replies: [],
      };
  await executeWrite(userApi, pull, write, null);

  const observation = await pollUntil(context, ({ snapshot }) => findReply(snapshot, body) !== undefined);
  return { ...observation, reply: findReply(observation.snapshot, body) as PullComment };
}

function findReply({ threads }: PullSnapshot, requestBody: string): PullComment | undefined {
  const [reply] = threads.flatMap(({ comments }) => {
    const requestIndex = comments.findIndex(({ body }) => body === requestBody);
    return requestIndex < 0
      ? []
      : comments.slice(requestIndex + 1).filter(({ isAuthoredByApp }) => isAuthoredByApp);
  });
  return reply;
}
