import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { API_PREFIX } from "#/lib/server/api/openapi-document.ts";

// Swagger UI's prebuilt bundle is served ahead of Next, so that the web build does not compile it.

const API_DOCS_PATH = "/api/docs";

const RESPONSE_HEADERS = {
  "cache-control": "no-cache",
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Hides the controls for sending requests, and raises the contrast of the library's colours to WCAG AA. */
const PAGE_CSS = `
body { margin: 0 }
.info .title small, .scheme-container, .authorization__btn, .parameters input { display: none !important }
.opblock-summary-method { background: #4f46e5 !important; color: #fff !important; text-shadow: none !important }
.opblock-get .opblock-summary-method { background: #1761b0 !important }
.opblock-post .opblock-summary-method { background: #14733a !important }
.opblock-delete .opblock-summary-method { background: #be2130 !important }
.json-schema-2020-12__constraint--string { color: #000 !important }
html:not(.dark-mode) :is(.json-schema-2020-12 :is(p, code), .json-schema-2020-12-expand-deep-button),
html:not(.dark-mode) :is(.info a, .info code, .parameter__in, .parameter__extension, .response-control-media-type__accept-message) {
  color: #3b4151 !important;
}`;

const PAGE_HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>API reference · Tribunal</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="${API_DOCS_PATH}/swagger-ui.css">
<style>${PAGE_CSS}</style>
<main></main>
<script src="${API_DOCS_PATH}/swagger-ui-bundle.js"></script>
<script src="${API_DOCS_PATH}/start.js"></script>
</html>`;

/** Disables the online validator, and the sending of requests, which would use the reader's session. */
const START_SCRIPT = `
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => document.documentElement.classList.toggle("dark-mode", darkScheme.matches);
darkScheme.onchange();
// The library gives the toggle of an untitled schema no accessible name.
new MutationObserver(() => {
  for (const button of document.querySelectorAll(".json-schema-2020-12-accordion:not([aria-label])"))
    button.ariaLabel = button.textContent.trim() || "Schema";
}).observe(document.body, { childList: true, subtree: true });
// The library converts the whole document to resolve one operation or schema, which takes seconds.
// No route references another, so it gets only the route that it is resolving.
const omitOtherRoutes = ({ fn: { resolveSubtree } }) => ({
  fn: {
    resolveSubtree(spec, path, options) {
      const [section, route] = path;
      const paths = section === "paths" ? { [route]: spec.paths[route] } : {};
      return resolveSubtree({ ...spec, paths }, path, options);
    },
  },
});
SwaggerUIBundle({
  url: "${API_PREFIX}/openapi.json",
  dom_id: "main",
  plugins: [omitOtherRoutes],
  showExtensions: true,
  defaultModelRendering: "model",
  defaultModelExpandDepth: 3,
  supportedSubmitMethods: [],
  validatorUrl: null,
});`;

const readBundleFile = (name: string): Buffer =>
  readFileSync(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`));

/** Serves the API reference, and passes every other request to `listener`. */
export function serveApiReference(listener: RequestListener): RequestListener {
  const filesByPath = new Map<string, { type: string; body: string | Buffer }>([
    [API_DOCS_PATH, { type: "text/html", body: PAGE_HTML }],
    [`${API_DOCS_PATH}/start.js`, { type: "text/javascript", body: START_SCRIPT }],
    [`${API_DOCS_PATH}/swagger-ui.css`, { type: "text/css", body: readBundleFile("swagger-ui.css") }],
    [
      `${API_DOCS_PATH}/swagger-ui-bundle.js`,
      { type: "text/javascript", body: readBundleFile("swagger-ui-bundle.js") },
    ],
  ]);
  return (request, response) => {
    const file = filesByPath.get(request.url?.split("?")[0] ?? "");
    if (!file || request.method !== "GET") return listener(request, response);
    response
      .writeHead(200, { ...RESPONSE_HEADERS, "content-type": `${file.type}; charset=utf-8` })
      .end(file.body);
  };
}
