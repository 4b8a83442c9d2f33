export { effect, longText } from "./effects";
export { feedback } from "./feedback";
export { finding, findingEvent } from "./findings";
export { iteration, modelCall, stage } from "./iterations";
export { notification } from "./notifications";
export { person, personalToken, session } from "./people";
export { act, delivery, pull } from "./pulls";
export { account, policyVersion, repository, trial } from "./repositories";
export { setting } from "./settings";
