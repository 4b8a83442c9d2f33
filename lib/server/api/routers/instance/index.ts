import { allowAccount, disallowAccount, setAllowedHosts } from "./allowlist.ts";
import { claimOwnership } from "./claim.ts";
import { confirmInstallation } from "./confirm-installation.ts";
import { finishApp, startApp } from "./create-app.ts";
import { setAccountLimits, setLimits } from "./limits.ts";
import { replaceModelKey, testModelKey } from "./model-key.ts";
import { replaceApp } from "./replace-app.ts";
import { setModel } from "./set-model.ts";
import { getInstance } from "./view.ts";

export const instance = {
  get: getInstance,
  startApp,
  finishApp,
  replaceApp,
  claim: claimOwnership,
  setModel,
  replaceModelKey,
  testModelKey,
  setLimits,
  setAccountLimits,
  allowAccount,
  disallowAccount,
  setAllowedHosts,
  confirmInstallation,
};
