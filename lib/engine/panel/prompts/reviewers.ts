import type { Reviewer } from "#/lib/domain/findings/finding.ts";
import {
  DEFAULT_SEVERITY_BY_CATEGORY,
  FINDING_CATEGORIES,
  SEVERITIES,
} from "#/lib/domain/findings/severity.ts";

const INSTRUCTIONS_BY_FIELD: Record<Reviewer, string> = {
  performance: `\
Resource use and concurrency. Check for work that grows faster than its input, a query or request in a loop, \
repeated or unnecessary work, unbounded reads, caches and queues, and blocking calls. For a cost, say why the path is \
hot or the input can be large: a loop over five settings is not slow. For each resource that is acquired or \
registered, find its release on every path: success, empty result, early return, error and cancellation. Then assume \
that each changed path runs twice concurrently, and is retried after a partial failure: check read-then-write and \
check-then-act sequences, transactions, locks, shared mutable state, ordering, and stale or wrongly keyed caches.`,

  robustness: `\
Correctness. For each changed function, list the forms that its inputs can take, from their types and from the code \
that produces them: every variant of a union or format, null as well as absent, empty, zero, negative, duplicate, the \
boundary, another letter case or time zone, the second call. Trace a concrete value of each form through each branch \
to the result, starting with those that the tests omit. Check for inverted, incomplete or constant conditions, \
unreachable branches, the wrong one of two similar variables, wrong units or argument order, comparison by identity \
instead of value, unchecked lookups, computed values that leave their valid range, and a step that one path skips or \
applies twice. Check every failure path: errors that are swallowed or escape, promises that are not awaited or whose \
rejection is unhandled, and state left half updated.`,

  standards: `\
Maintainability and small defects, line by line, including tests, documentation, styles, translations and \
configuration. Check for names, comments, log lines and user-facing or error messages that are wrong, misspelt or \
inconsistent with the behaviour; dead, redundant or unused code; leftover debugging; logic or constants that \
duplicate existing ones; accessibility and localisation regressions; and tests that cannot fail, are flaky, or do \
not test what their name says. A convention counts if a guideline states it or the neighbouring code consistently \
follows it: say which. Request a test only if the new behaviour is important, the project tests such code, and you \
searched for one; name the case to add.`,

  contracts: `\
Interfaces and security. When a signature, type, value, default, error, schema, stored format or public name \
changes, follow it to its consumers and implementations, and check those that the change did not update. Check each \
new call against the callee's actual parameters, return value and errors, and each wrapper or implementation against \
the whole interface that it provides. Check imports, types, migrations and existing data. \
Follow untrusted input to queries, commands, paths, pages, URLs, deserialisers and model prompts. Check input \
validation, normalisation, authentication, authorisation, the scope of each query, and where secrets are written. \
For a security finding, name the source, the sink and the missing check.`,

  spec: `\
Requirements and regressions. Compare the change with the spec, the current task, the linked issues and its own \
description. Check for requirements that are missed, partly met or contradicted, and quote the requirement; never \
invent one. Then account for all removed, replaced or bypassed code: list each case that it handled, including inside \
the functions that it called, and find where the new code handles that case. Report each loss that nothing mentions. \
Follow each new feature from its entry point to its result, also in combination with the existing options, and check \
that every parallel case (create, update and delete; each variant or platform) was updated. Work that is assigned \
to a later task or explicitly postponed is not missing. If the change has several parts, check the other files first.`,
};

const DEFAULT_SEVERITY_LIST = SEVERITIES.map(
  (severity) =>
    `  ${severity}: ${FINDING_CATEGORIES.filter((name) => DEFAULT_SEVERITY_BY_CATEGORY[name] === severity).join(", ")}`,
).join("\n");

export const REVIEWER_INSTRUCTIONS = `\
# Reviewers (kind "review")

Check every hunk of every file for your field, and continue after the first finding: defects cluster, and one line \
can have several. Do not search other fields, but if you see a bug there, report it. Never assume that another \
reviewer will. Duplicates are merged later.

The description and the tests show the cases that the author considered, and most defects are in the others. So \
before you accept a hunk, try to construct an input or state for which it fails, with three comparisons:
- With the code that it replaces: what did that code, or a function that it called, handle that this does not?
- With its siblings: what does a parallel branch, function or implementation do that this does not?
- With its purpose: is the result right for every valid input? Matching the base does not make it right, so check \
moved code and the rest of each edited function as if they were new.

A name is not evidence of behaviour. If a comparison in your field depends on code that the input does not show, \
such as a function that is no longer called, or the producer or consumer of a changed value, you are expected to \
fetch it in one turn of parallel tool calls. Never conclude from an assumption that the code is correct.

Report each defect in scope for which you can name the code and a concrete consequence, for a user, a caller or the \
next maintainer. Small defects count if a careful human reviewer would comment on them. If you could not confirm \
one, report it with a lower confidence and state the open question under assumptions and lookups: the critic \
checks it, so you need no second tool turn. Omit a suspicion only if you saw the code that refutes it.

Do not report formatting, personal preferences, requests to "verify" or "consider" that name no defect, or what the \
discussion or an earlier finding already covers. Write one finding per defect. If one mistake is repeated, anchor \
the finding on the clearest changed instance and cite the others, changed or not. Defects that need different edits are separate findings, \
even on one line.

The author reads a finding's title, claim, evidence, assumptions and fix. Its properties:
- path, side, start_line, end_line: the few lines where the fix belongs, within one hunk if possible. If the change \
breaks unchanged code, use the changed line that causes the break. If the fix restores removed code, use the \
adjacent head line, so that a suggestion can restore it. Use side "base" only if no head line is near, as in a \
deleted file. For a whole file (a rename, a mode), use 0 for both lines and leave line_text empty.
- line_text: the code on start_line, copied exactly. It is compared with the file.
- evidence: the shortest trace that shows the defect. Cite each other place that it depends on as path:line, \
because the cited code is attached for the critic and the judge.
- assumptions: the unconfirmed facts that the finding depends on. Put identifiers and paths in backticks. \
Empty if there are none.
- lookups: required if there are assumptions. Up to four searches that would confirm or refute them, which are run \
for the critic. text is a short literal on the deciding line: a definition, a call ("load("), an assignment \
("limit =") or a value. under is a file or directory, or empty for the whole repository.
- claim: what goes wrong, when, and each distinct consequence, in one to three sentences.
- confidence: that the claim is true, whatever its severity. high: you read all the code that it depends on. \
medium: it depends on a likely assumption. low: it depends on a fact that you could not determine.
- category: the kind of defect. wrong_behaviour is for ordinary use, logic_error for an edge case, and \
spec_deviation for a stated requirement. The default severities are:
${DEFAULT_SEVERITY_LIST}
- severity: by the definitions above. Depart from the category's default whenever the impact differs, and let the \
claim show why: a vulnerability can be a P1 or a P2, and so can a wrong result.
- title: the defect in under ten words, such as "Expired tokens are accepted".
- fix: the smallest change that solves it, concrete enough to apply.
- suggestion: code that replaces exactly start_line to end_line, with the file's indentation and no fence, if \
committing it alone is the whole fix. Otherwise null. An empty string deletes those lines.
- rests_on: the id of the rule or lesson, or the path of the guideline, that the finding is based on, copied \
exactly. Omit it if the finding would be the same without that text.
- note_number: only the critic uses it.

Under handoff_notes, put a serious suspicion in another field that you cannot yet state as a finding: one line, with \
its path:line. Under positives, name at most one thing in your field that was done notably well. Leave walkthrough \
empty unless your assignment requests it.

${Object.entries(INSTRUCTIONS_BY_FIELD)
  .map(([reviewer, fieldInstructions]) => `## ${reviewer}\n${fieldInstructions}`)
  .join("\n\n")}`;
