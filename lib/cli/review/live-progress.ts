import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";

const CLEAR_LINE = "\r\u001B[2K";
const REDRAW_INTERVAL_MS = 1_000;

export type LiveProgress = Disposable & { onEvent(event: StageEvent): void };

/** Renders a status line on `terminal` that lists the running roles, and erases it when disposed. */
export function startLiveProgress(terminal: NodeJS.WriteStream): LiveProgress {
  const runningRolesByStageKey = new Map<string, string>();
  const startedAt = performance.now();
  let finishedStageCount = 0;

  function drawLine(): void {
    const elapsedSeconds = Math.round((performance.now() - startedAt) / 1000);
    const line = `${elapsedSeconds}s · ${finishedStageCount} done · running: ${[...new Set(runningRolesByStageKey.values())].join(", ")}`;
    terminal.write(CLEAR_LINE + replaceControlCharacters(line).slice(0, (terminal.columns || 80) - 1));
  }
  const timer = setInterval(drawLine, REDRAW_INTERVAL_MS).unref();
  return {
    onEvent({ part, role, task, status }) {
      const stageKey = `${part}/${role}/${task}`;
      if (status === "running") runningRolesByStageKey.set(stageKey, role);
      else if (runningRolesByStageKey.delete(stageKey)) finishedStageCount += 1;
      drawLine();
    },
    [Symbol.dispose]() {
      clearInterval(timer);
      terminal.write(`${CLEAR_LINE}\n`);
    },
  };
}
