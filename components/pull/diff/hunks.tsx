import clsx from "clsx";
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { formatPlural } from "#/components/ui/format.ts";
import type { DiffResponse, HunkResponse, LineResponse } from "#/lib/server/api/routers/pulls/code/hunks.ts";
import { getTokenColorClass, highlightHunks, type SyntaxToken } from "./highlight.ts";

type Props = {
  path: string;
  diff: DiffResponse;
  isMarked?(line: LineResponse): boolean;
  renderBelowLine?(line: LineResponse): ReactNode;
};

const LINE_STYLES = {
  added: { sign: "+", backgroundClass: "bg-success-soft" },
  removed: { sign: "−", backgroundClass: "bg-danger-soft" },
  context: { sign: "", backgroundClass: "" },
};

const LINE_NUMBER_CLASS = "w-9 shrink-0 select-none pr-1.5 text-right text-muted sm:w-11";

export function Hunks({
  path,
  diff: { hunks, omittedLines: omittedLineCount },
  isMarked,
  renderBelowLine,
}: Props): ReactNode {
  const tokens = useTokens(path, hunks);
  return (
    <div>
      {hunks.map(({ lines, isExcerpt }, hunkIndex) => (
        <Fragment key={getLineKey(lines[0])}>
          {(hunkIndex > 0 || isExcerpt) && (
            <HunkSeparator>{isExcerpt ? "Unchanged, and shown for a finding" : "⋯"}</HunkSeparator>
          )}
          {lines.map((line, index) => (
            <Fragment key={getLineKey(line)}>
              <div
                className={clsx(
                  "flex border-l-2 font-mono text-xs/5",
                  LINE_STYLES[line.kind].backgroundClass,
                  isMarked?.(line) ? "border-accent" : "border-transparent",
                )}
              >
                <span className={clsx(LINE_NUMBER_CLASS, "max-sm:hidden")}>{line.oldNumber}</span>
                <span className={LINE_NUMBER_CLASS}>{line.newNumber}</span>
                <span className="w-5 shrink-0 select-none text-center text-muted">
                  {LINE_STYLES[line.kind].sign}
                </span>
                <code className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap pr-3 [tab-size:4]">
                  <Tokens tokens={tokens?.[hunkIndex]?.[index] ?? [{ text: line.text, types: [] }]} />
                </code>
              </div>
              {renderBelowLine?.(line)}
            </Fragment>
          ))}
        </Fragment>
      ))}
      {omittedLineCount > 0 && (
        <HunkSeparator>{formatPlural(omittedLineCount, "more line")} can be seen on GitHub.</HunkSeparator>
      )}
    </div>
  );
}

function HunkSeparator({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="select-none border-y bg-subtle px-4 text-muted text-xs/6 first:border-t-0">
      {children}
    </div>
  );
}

function Tokens({ tokens }: { tokens: SyntaxToken[] }): ReactNode {
  return tokens.map(({ text, types }, index) => (
    <span key={index} className={getTokenColorClass(types)}>
      {escapeBidiControls(text)}
    </span>
  ));
}

/** Escapes the bidirectional control characters in `text`, which can make displayed code differ from executed code. */
function escapeBidiControls(text: string): string {
  return text.replace(
    /\p{Bidi_Control}/gu,
    (character) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase()}⟩`,
  );
}

function getLineKey(line: LineResponse | undefined): string {
  return `${line?.oldNumber}:${line?.newNumber}`;
}

/** Returns null until the grammar has loaded, or if loading fails. The code is then shown without highlighting. */
function useTokens(path: string, hunks: HunkResponse[]): SyntaxToken[][][] | null {
  const [highlightState, setHighlightState] = useState<{
    hunks: HunkResponse[];
    tokens: SyntaxToken[][][] | null;
  }>();
  useEffect(() => {
    highlightHunks(path, hunks).then(
      (tokens) => setHighlightState({ hunks, tokens }),
      () => setHighlightState(undefined),
    );
  }, [path, hunks]);
  return highlightState?.hunks === hunks ? highlightState.tokens : null;
}
