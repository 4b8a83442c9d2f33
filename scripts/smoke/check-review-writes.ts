import type { CommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { formatCodeBlock } from "#/lib/domain/markdown/markdown.ts";
import type { ReviewWrite } from "#/lib/domain/pull/write.ts";
import { expectOnGitHub, expectRejection, type SmokeContext } from "./context.ts";
import { DEFECT_LINE, SOURCE_PATH } from "./sample-change.ts";

const RANGE_ANCHOR: CommentAnchor = {
  path: SOURCE_PATH,
  side: "RIGHT",
  line: DEFECT_LINE,
  startLine: DEFECT_LINE - 1,
};
const DELETED_LINE_ANCHOR: CommentAnchor = {
  path: SOURCE_PATH,
  side: "LEFT",
  line: DEFECT_LINE,
  startLine: null,
};
const COMMENT_BODY = "A test comment.";
const SUGGESTION_BODY = `${COMMENT_BODY}\n\n${formatCodeBlock("  const sum = Math.sumPrecise(values);", "suggestion")}`;

/** Sends reviews through Tribunal's GitHub adapter, so that no result depends on model output. */
export async function checkReviewWrites(context: SmokeContext): Promise<void> {
  const { report, installation, pull } = context;
  const postReview = (
    event: ReviewWrite["event"],
    comments: ReviewWrite["comments"],
  ): Promise<number | null> =>
    installation.executeWrite(
      pull,
      { kind: "review", head: pull.headCommit, event, body: "A test review.", comments, replies: [] },
      null,
    );

  const hasThreads = await report.checkAssumption("line-anchors", async () => {
    await postReview("COMMENT", [
      { anchor: RANGE_ANCHOR, body: SUGGESTION_BODY },
      { anchor: DELETED_LINE_ANCHOR, body: COMMENT_BODY },
    ]);
    const expectedLines = { head: [DEFECT_LINE - 1, DEFECT_LINE], base: [DEFECT_LINE, DEFECT_LINE] };
    return expectOnGitHub(context, expectedLines, ({ threads }) =>
      Object.fromEntries(threads.map(({ side, startLine, line }) => [side, [startLine ?? line, line]])),
    );
  });
  if (hasThreads) {
    await report.checkAssumption("suggestion-block", () =>
      expectOnGitHub(
        context,
        SUGGESTION_BODY,
        ({ threads }) => threads.find(({ side }) => side === "head")?.comments[0]?.body,
      ),
    );
    await report.checkAssumption("thread-resolution", async () => {
      for (const { id } of (await installation.readPull(pull)).threads)
        await installation.executeWrite(pull, { kind: "resolve-thread", threadId: id, resolved: true }, null);
      return expectOnGitHub(context, [true, true], ({ threads }) =>
        threads.map(({ isResolved }) => isResolved),
      );
    });
  } else {
    report.skipDependents("line-anchors", ["suggestion-block", "thread-resolution"]);
  }

  await report.checkAssumption("invalid-anchor", () =>
    expectRejection(
      422,
      postReview("COMMENT", [{ anchor: { ...DELETED_LINE_ANCHOR, line: 500 }, body: COMMENT_BODY }]),
    ),
  );

  // Approval is checked directly, because the runtime never approves a pull request that contains its own commit.
  await report.checkAssumption("approval", async () => {
    const reviewId = await postReview("APPROVE", []);
    return expectOnGitHub(context, [{ state: "APPROVED", commit: pull.headCommit }], ({ reviews }) =>
      reviews.flatMap(({ id, state, commit }) => (id === reviewId ? { state, commit } : [])),
    );
  });

  await report.checkAssumption("review-dismissal", async () => {
    const reviewId = Number(await postReview("REQUEST_CHANGES", []));
    await installation.executeWrite(
      pull,
      { kind: "dismiss-review", reviewId, message: "A test dismissal." },
      null,
    );
    return expectOnGitHub(
      context,
      "DISMISSED",
      ({ reviews }) => reviews.find(({ id }) => id === reviewId)?.state,
    );
  });
}
