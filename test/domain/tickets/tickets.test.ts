import { expect, test } from "vitest";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";
import { findTicketReferences } from "#/lib/domain/tickets/references.ts";
import { getTextAuthors } from "#/lib/domain/tickets/text-authors.ts";
import { hasRevokedTicket } from "#/lib/domain/tickets/ticket.ts";

test.for([
  ["ana/eng-12-refunds", ["ENG-12"]],
  ["[SHOP-3] ENG-12, eng-12 and fix_ENG-4_now", ["SHOP-3", "ENG-12", "ENG-4"]],
  ["UTF-8 XENG-1 ENG-1a ENG-0 OTHER-1 <!-- like ENG-123 -->", []],
  ["acme/Plans#4 https://linear.app/acme/issue/ENG-5/title", ["ENG-5", "acme/plans#4"]],
  ["https://github.com/acme/plans/issues/4#issuecomment-1", ["acme/plans#4"]],
  ["#1 acme/shop#1 other/plans#1 not-acme/plans#1 https://example.com/acme/plans/issues/1", []],
])("the description %s references the tickets %j", ([description, expected]) => {
  const references = findTicketReferences({
    pullMetadata: { branch: null, title: "", description },
    authors: { description: "ana" },
    policy: { linear_teams: ["ENG"], jira_projects: ["SHOP"] },
    repository: { owner: "acme", name: "shop", githubUrl: "https://github.com" },
  });
  expect(references.map(({ id }) => id)).toEqual(expected);
});

const toActor = (login) =>
  login && { id: login === "ghost" ? null : 1, login, isBot: login.endsWith("[bot]") };

test.for([
  { author: "writer", expected: ["writer", "writer"] },
  { author: "writer", editor: "colleague", expected: ["writer", "colleague"] },
  { author: "writer", editor: "summary[bot]", expected: ["writer", null] },
  { author: "writer", editor: "helper[bot]", expected: ["writer", "helper[bot]"] },
  { author: "writer", editor: "ghost", expected: ["writer", null] },
  { author: "reader", editor: "writer", expected: [null, null] },
  { author: "dependabot[bot]", expected: [null, null] },
  { author: "agent[bot]", expected: ["agent[bot]", "agent[bot]"] },
])(
  "the title by $author and a description edited by $editor are attributed to $expected",
  ({ author, editor, expected }) => {
    const policy = { trusted_authors: ["agent"], trusted_bots: ["helper"] };
    const { title, description } = getTextAuthors(
      { author: toActor(author), bodyEditor: toActor(editor) },
      policy,
      author === "writer",
    );
    expect([title, description]).toEqual(expected);
  },
);

test.for([
  [{ status: "applied" }, false],
  [{ status: "omitted", reason: "unavailable" }, false],
  [{ status: "omitted", reason: "public_repository" }, true],
  [{ status: "applied", id: "ENG-2" }, true],
])("an earlier attempt's ticket with %j is revoked: %s", ([guidanceFields, expected]) => {
  expect(hasRevokedTicket(["ENG-1"], [{ kind: "ticket", id: "ENG-1", ...guidanceFields }])).toBe(expected);
});

test.for(["linear_teams", "jira_projects", "issue_repositories"])(".tribunal.yml cannot set %s", (key) => {
  expect(parsePolicy(`${key}: [eng]`, "repository").ok).toBe(false);
});
