// The service worker. The network comes first, so a reload shows a new release. A copy of the site stands in for it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
/** Sites under other paths of this origin share its caches. */
const COPY = `hivesmith ${SCOPE}`;
/** A host that is out of reach may not refuse for a minute. */
const PATIENCE_MS = 3000;

/** Pages and workers that were started from the copy. They stay on it, so that they get files of one release. */
const clientsOnCopy = new Set();

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

// A page that has started sends the addresses of its files. Nothing else is ever stored.
worker.addEventListener("message", (event) => event.waitUntil(renewCopy(event.data)));

worker.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  // The site is one flat folder, which leaves api/ alone.
  if (method === "GET" && new URL(".", url).href === SCOPE) event.respondWith(answer(event));
});

/** @param {string[]} addresses */
async function renewCopy(addresses) {
  const copy = await caches.open(COPY);
  const requests = addresses.map((address) => new Request(address, { cache: "no-cache" }));
  // It stores all of them or none, so a failure leaves the last whole copy.
  await copy.addAll(requests).catch((error) => console.info("The offline copy was not renewed:", error));
}

/** @param {FetchEvent} event */
async function answer({ request, clientId, resultingClientId }) {
  const isPage = request.mode === "navigate";
  const isIndex = new URL(request.url).pathname.endsWith("/index.html");
  const stored = await caches.match(isIndex ? SCOPE : request, { cacheName: COPY, ignoreSearch: true, ignoreVary: true });
  if (!stored) return fetch(request).then((response) => usedOnce(request, response));

  if (isPage || !clientsOnCopy.has(clientId)) {
    // The browser's own cache could give old and new files, as their names stay the same.
    const fetched = fetch(request, { cache: "no-cache" }).catch(() => undefined);
    const fresh = await (isPage ? Promise.race([fetched, pause(PATIENCE_MS)]) : fetched);
    if (fresh && fresh.status < 500) return usedOnce(request, fresh);
  }
  if (resultingClientId) clientsOnCopy.add(resultingClientId);
  return usedOnce(request, stored);
}

/**
 * A tab keeps scripts and styles in memory for as long as the host allows, and would not ask for them again.
 * @param {Request} request
 * @param {Response} response
 */
function usedOnce({ destination }, response) {
  if (!response.ok || !["script", "style"].includes(destination)) return response;
  const headers = new Headers(response.headers);
  headers.set("cache-control", "no-store");
  return new Response(response.body, { headers });
}

/** @type {(milliseconds: number) => Promise<undefined>} */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
