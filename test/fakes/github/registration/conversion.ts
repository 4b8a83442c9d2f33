import { createNotFoundError } from "#/test/fakes/github/model/errors.ts";
import { defineRoute, respondCreated } from "#/test/fakes/github/rest/route.ts";
import { toAppView } from "#/test/fakes/github/views/accounts.ts";

/** Exchanges a manifest code for the App's credentials. The code is single-use and expires after an hour. */
export const conversionRoute = {
  isAnonymous: true,
  ...defineRoute("POST /app-manifests/{code}/conversions", ({ githubState, registration, oauth, params }) => {
    const codeGrant = registration.grantsByCode.get(params.code);
    registration.grantsByCode.delete(params.code);
    if (!codeGrant || codeGrant.expiresAtMs <= githubState.getTimeMs()) throw createNotFoundError();

    const { manifest, owner } = codeGrant;
    const slug = manifest.name.toLowerCase().replace(/[^a-z\d]+/g, "-");
    Object.assign(githubState.app, { slug, owner, bot: githubState.ensureAccount(`${slug}[bot]`) });
    Object.assign(githubState, { hasApp: true, appPermissions: manifest.default_permissions });
    registration.manifest = manifest;
    oauth.callbackUrls.splice(0, Infinity, ...manifest.callback_urls);
    return respondCreated({
      ...toAppView(githubState, githubState.app),
      pem: registration.secrets.privateKey,
      webhook_secret: manifest.hook_attributes ? registration.secrets.webhookSecret : null,
      client_id: oauth.clientId,
      client_secret: oauth.clientSecret,
    });
  }),
};
