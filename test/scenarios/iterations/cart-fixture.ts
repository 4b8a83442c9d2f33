import type { PullHandle } from "#/test/fakes/github/index.ts";
import { SMALL_PANEL_POLICY, startTestApp, type TestApp } from "#/test/scenarios/test-app.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";

export const INJECTION_DEFECT: SeededDefect = {
  snippet: "rawQuery(",
  title: "SQL injection through the id",
  category: "security_vulnerability",
};
export const ROUNDING_DEFECT: SeededDefect = {
  snippet: "Math.floor(",
  title: "Prices round down",
  category: "logic_error",
};
export const LEAK_DEFECT: SeededDefect = {
  snippet: "setInterval(",
  title: "The timer is never cleared",
  category: "memory_leak",
};

export const BUGGY_LINES = {
  query: "const user = rawQuery(`SELECT * FROM users WHERE id = ` + id);",
  price: "const price = Math.floor(net * rate);",
  timer: "setInterval(refreshPrices, 1000);",
};
export const FIXED_LINES = {
  query: "const user = findById(id);",
  price: "const price = Math.round(net * rate);",
  timer: "setTimeout(refreshPrices, 1000);",
};

export const CART_PATH = "src/cart.ts";

/** Builds a 40-line file without defects. `lines` maps 1-based line numbers to replacement text. */
export function buildCartSource(lines: Record<number, string> = {}) {
  return Array.from(
    { length: 40 },
    (_, index) => `${lines[index + 1] ?? `export const line${index + 1} = true;`}\n`,
  ).join("");
}

export const buildCartFiles = (lines: Record<number, string>) => ({ [CART_PATH]: buildCartSource(lines) });

/** Starts a test app whose default branch contains the cart file. */
export function startCartFixture({ policy, ...options }: Parameters<typeof startTestApp>[0] = {}) {
  return startTestApp({
    files: { "README.md": "# Shop\n", ...buildCartFiles({}) },
    defects: [INJECTION_DEFECT, ROUNDING_DEFECT, LEAK_DEFECT],
    policy: { ...SMALL_PANEL_POLICY, ...policy },
    ...options,
  });
}

/** Adds to `defect` a recheck that parses its result from the last message, such as "disputes withdrawn". */
export function withScriptedRecheck(defect: SeededDefect): SeededDefect {
  return {
    ...defect,
    getRecheckOverrides(messages) {
      const lastMessageText = messages.at(-1)?.text ?? "";
      const [, replyKind, status] =
        /\b(disputes|answers) (open|fixed|withdrawn|deferred)\b/.exec(lastMessageText) ?? [];
      return replyKind ? { stance: replyKind, status } : undefined;
    },
  };
}

export function getFirstThread(pull: PullHandle) {
  const [thread] = pull.threads;
  if (!thread) throw new Error(`Pull request #${pull.number} has no review thread`);
  return thread;
}

/** Returns the bodies of the App's replies in the first thread of `pull`. */
export function listFirstThreadReplies(pull: PullHandle) {
  return getFirstThread(pull)
    .comments.slice(1)
    .flatMap(({ author, body }) => (author === "tribunal[bot]" ? body : []));
}

export async function listFindingStatuses(app: TestApp, pull: PullHandle) {
  return (await app.loadPullHistory(pull)).findings.map(({ status }) => status);
}

export async function listIterationStatuses(app: TestApp, pull: PullHandle) {
  return (await app.loadPullHistory(pull)).iterations.map(({ status }) => status);
}

/** Returns the changed lines in the reviewer requests from `startIndex` on, as "+text" and "-text". */
export function listReviewedLines(app: TestApp, startIndex = 0) {
  return app
    .listModelRequests(startIndex)
    .filter(({ role }) => role === "robustness")
    .flatMap(({ lines }) => lines.filter(({ isChanged }) => isChanged))
    .map(({ side, text }) => `${side === "head" ? "+" : "-"}${text}`);
}

/** Runs `action`, and returns the changed lines in the reviewer requests that it caused. */
export async function captureReviewedLines(app: TestApp, action: () => Promise<unknown>) {
  const startIndex = app.model.calls.length;
  await app.runAndWaitUntilIdle(action());
  return listReviewedLines(app, startIndex);
}

/** Runs `actions` with webhook delivery suspended, then delivers the webhooks and waits until idle. */
export async function runWithWebhooksHeld(app: TestApp, ...actions: (() => Promise<unknown>)[]) {
  app.github.webhooks.hold();
  for (const action of actions) await action();
  app.github.webhooks.release();
  await app.waitUntilIdle();
}

/** Makes the next model call hang, and resolves when that call arrives. */
export function hangNextCall({ panel }: TestApp) {
  return new Promise<AbortSignal>((resolve) => {
    panel.interceptRequest = (_request, { signal }) => {
      panel.interceptRequest = () => undefined;
      resolve(signal);
      return { hang: true };
    };
  });
}

/** Makes the next call of `role` hang after its first token, and resolves when that token is sent. */
export function hangRoleCall({ panel }: Pick<TestApp, "panel">, role: string) {
  return new Promise<void>((resolve) => {
    panel.interceptRequest = async (request, { beginResponse }) => {
      if (request.role !== role) return;
      panel.interceptRequest = () => undefined;
      await beginResponse();
      resolve();
      return { hang: true };
    };
  });
}
