import { getInboxCounts, listInboxPulls } from "./inbox.ts";
import { listPulls } from "./list.ts";
import { listRepositoryNames } from "./repository-names.ts";

export const lists = {
  inbox: listInboxPulls,
  inboxCount: getInboxCounts,
  pulls: listPulls,
  repositoryNames: listRepositoryNames,
};
