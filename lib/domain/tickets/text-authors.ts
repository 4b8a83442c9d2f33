import type { Policy } from "#/lib/domain/policy/schema.ts";
import { isActorListed } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubActor, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { TextAuthors } from "./ticket.ts";

/**
 * Returns the login that wrote each text, or null if that login may not reference private tickets. A bot is allowed
 * only if the policy lists it, because a bot can copy third-party text, such as release notes. A user other than the
 * author needs write access to edit a pull request.
 */
export function getTextAuthors(
  { author, titleEditor, bodyEditor }: Pick<PullSnapshot, "author" | "titleEditor" | "bodyEditor">,
  { trusted_authors, trusted_bots }: Pick<Policy, "trusted_authors" | "trusted_bots">,
  isAuthorWriter: boolean,
): TextAuthors {
  const isAuthorAllowed = (isAuthorWriter && !author.isBot) || isActorListed(trusted_authors, author);
  const getAllowedLogin = (editor: GitHubActor = author): string | null => {
    const isEditorAllowed = editor.isBot
      ? isActorListed([...trusted_authors, ...trusted_bots], editor)
      : editor.id !== null;
    return isAuthorAllowed && isEditorAllowed ? editor.login : null;
  };
  return {
    branch: getAllowedLogin(),
    title: getAllowedLogin(titleEditor),
    description: getAllowedLogin(bodyEditor),
  };
}
