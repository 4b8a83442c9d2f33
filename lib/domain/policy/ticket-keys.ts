import { definePolicyKey } from "./define-key.ts";
import { createListSchema, listItemSchema } from "./fields.ts";

const projectKeysSchema = createListSchema(
  listItemSchema
    .refine((key) => /^[a-z\d]\w{0,49}$/i.test(key), {
      error: "must contain team or project keys, like ENG for the ticket ENG-12",
    })
    .transform((key) => key.toUpperCase()),
);

const repositoryNamesSchema = createListSchema(
  listItemSchema
    .refine((name) => /^[\w.-]{1,100}$/.test(name), {
      error: "must contain repository names without the owner",
    })
    .transform((name) => name.toLowerCase()),
);

/**
 * The ticket keys are operator keys, because they expose private tickets to users with read access to the repository.
 */
export const ticketKeys = {
  linear_teams: definePolicyKey({
    section: "tickets",
    title: "Linear teams",
    description: "The keys of the teams whose tickets are read, such as ENG.",
    schema: projectKeysSchema,
    defaultValue: [],
  }),
  jira_projects: definePolicyKey({
    section: "tickets",
    title: "Jira projects",
    description: "The keys of the projects whose tickets are read, such as SHOP.",
    schema: projectKeysSchema,
    defaultValue: [],
  }),
  issue_repositories: definePolicyKey({
    section: "tickets",
    title: "Private issue repositories",
    description:
      "The account's other private repositories whose issues are read. Public issues are always read.",
    schema: repositoryNamesSchema,
    defaultValue: [],
  }),
};
