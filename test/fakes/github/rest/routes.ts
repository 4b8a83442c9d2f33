import { conversionRoute } from "#/test/fakes/github/registration/conversion.ts";
import { appRoutes } from "./apps.ts";
import { checkRoutes } from "./checks.ts";
import { deliveryRoutes } from "./deliveries.ts";
import { gitDataRoutes } from "./git-data.ts";
import { issueRoutes } from "./issues.ts";
import { pullRoutes } from "./pulls.ts";
import { repositoryRoutes } from "./repositories.ts";
import { reviewRoutes } from "./reviews.ts";
import { userRoutes } from "./users.ts";

/** The fake's REST routes. After adding a route, regenerate the schemas. */
export const restRoutes = [
  ...appRoutes,
  ...deliveryRoutes,
  conversionRoute,
  ...userRoutes,
  ...repositoryRoutes,
  ...pullRoutes,
  ...reviewRoutes,
  ...issueRoutes,
  ...checkRoutes,
  ...gitDataRoutes,
];
