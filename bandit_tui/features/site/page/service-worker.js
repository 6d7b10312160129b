// Keeps one build of the site, so that it works offline. `tools/build_site.py` writes BUILD above this line.

/* global BUILD */
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
const CACHE = `${SITE} ${BUILD.folder}`;
const PATIENCE_MS = 1000; // for the network, before the page that is kept is shown

async function keepThisBuild() {
  const cache = await caches.open(CACHE);
  await cache.addAll(BUILD.files.map((file) => `${SITE}${BUILD.folder}/${file}`));
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  const ours = (await caches.keys()).filter((name) => name.startsWith(`${SITE} `));
  await Promise.all(ours.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The page names its build's folder, so a page from the network brings all of a new build, and none of the old. */
async function page() {
  const kept = new Response(BUILD.page, { headers: { "Content-Type": "text/html" } });
  const fresh = fetch(`${SITE}index.html`, { cache: "no-cache" }).then(async (response) =>
    response.ok ? new Response(await response.blob(), { headers: kept.headers }) : kept,
  );
  const patience = new Promise((resolve) => setTimeout(() => resolve(kept), PATIENCE_MS));
  return Promise.race([fresh.catch(() => kept), patience]);
}

/** @param {Request} request */
async function file(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepThisBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if ([SITE, `${SITE}index.html`].includes(origin + pathname)) {
    event.respondWith(page());
  } else if (event.request.url.startsWith(`${SITE}${BUILD.folder}/`)) {
    event.respondWith(file(event.request));
  }
});
