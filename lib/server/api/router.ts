import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { activity } from "./routers/activity/index.ts";
import { acts } from "./routers/acts/index.ts";
import { channels } from "./routers/channels/index.ts";
import { streamEvents } from "./routers/events/events.ts";
import { findings } from "./routers/findings/index.ts";
import { insights } from "./routers/insights/index.ts";
import { instance } from "./routers/instance/index.ts";
import { trackers } from "./routers/instance/trackers.ts";
import { lessons } from "./routers/lessons/index.ts";
import { policy } from "./routers/policy/index.ts";
import { pulls } from "./routers/pulls/index.ts";
import { lists } from "./routers/pulls/list-routes.ts";
import { repositories } from "./routers/repositories/index.ts";
import { tokens } from "./routers/tokens/index.ts";
import { getCurrentUser } from "./routers/users/me.ts";

export const router = {
  me: getCurrentUser,
  tokens,
  events: streamEvents,
  lists,
  pulls,
  acts,
  activity,
  repositories,
  policy,
  findings,
  insights,
  lessons,
  instance,
  trackers,
  channels,
};

export type ApiClient = RouterClient<typeof router>;
export type ApiInputs = InferRouterInputs<typeof router>;
export type ApiOutputs = InferRouterOutputs<typeof router>;
