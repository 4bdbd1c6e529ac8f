// Keeps the site working offline. `site` puts RELEASE in front of this script.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
// All of one owner's sites share an origin, so only caches with this prefix are ours.
const prefix = `buildlore ${scope} `;
const cacheName = prefix + RELEASE.version;
const PATIENCE_MS = 2500;

worker.addEventListener("install", (event) => {
  event.waitUntil((async () => {
    const cache = await caches.open(cacheName);
    await Promise.all(RELEASE.files.map(async (file) => {
      // An asset's address changes with its content, so a copy from an earlier release or this visit will do.
      const isAsset = file.startsWith("assets/");
      const kept = isAsset && await caches.match(file, { ignoreVary: true });
      await (kept ? cache.put(file, kept) : cache.add(new Request(file, { cache: isAsset ? "default" : "no-cache" })));
    }));
    await worker.skipWaiting();
  })());
});

// An open tab holds its whole app in memory, so it needs nothing from the caches that are deleted here.
worker.addEventListener("activate", (event) => {
  event.waitUntil((async () => {
    const stale = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
    await Promise.all(stale.map((name) => caches.delete(name)));
    await worker.clients.claim();
    for (const client of await worker.clients.matchAll()) client.postMessage(RELEASE.version);
  })());
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).split(/[?#]/)[0];
  if (RELEASE.files.includes(path)) {
    event.respondWith(caches.match(request, { cacheName, ignoreVary: true }).then((cached) => cached ?? fetch(request)));
  } else if (request.mode === "navigate" && /^(browse\/?|e\/[^/]+\/?)?(index\.html)?$/.test(path)) {
    event.respondWith(page(request));
  }
});

/**
 * The newest page if the server answers in time, or else the shell, in which the app draws any page.
 * @param {Request} request
 */
async function page(request) {
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetch(request, { cache: "no-cache" }).catch(() => {}), timeout]);
  if (response instanceof Response && response.status < 500) return response;
  return new Response(RELEASE.shell.replaceAll("%ROOT%", scope), { headers: { "Content-Type": "text/html" } });
}
