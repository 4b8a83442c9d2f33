import { bulkUpdateRepositories } from "./bulk.ts";
import { connectRepository, disconnectRepository, pauseRepository, resumeRepository } from "./connection.ts";
import { getRepository } from "./get.ts";
import { listRepositories } from "./list.ts";
import { listTrialCandidates, startTrial } from "./start-trial.ts";
import { stopTrial } from "./stop-trial.ts";
import { getTrial } from "./trial-view.ts";

export const repositories = {
  list: listRepositories,
  get: getRepository,
  connect: connectRepository,
  pause: pauseRepository,
  resume: resumeRepository,
  disconnect: disconnectRepository,
  bulkUpdate: bulkUpdateRepositories,
  trial: { get: getTrial, candidates: listTrialCandidates, start: startTrial, stop: stopTrial },
};
