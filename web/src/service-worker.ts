/** Keeps one whole deployment, so that a repeat visit downloads no runtime and works offline. */

declare const VERSION: string;
declare const PACK_URLS: string[];

type ExtendableEvent = Event & { waitUntil(work: Promise<unknown>): void };
type FetchEvent = ExtendableEvent & { request: Request; respondWith(response: Promise<Response>): void };

const homeUrl = new URL(".", location.href).href;
// Several copies of the site may share an origin, as they do on GitHub Pages.
const cachePrefix = `scorelib ${homeUrl} `;
const cacheName = cachePrefix + VERSION;
/** On a link that hangs instead of failing, the cached page opens after this long. */
const NETWORK_TIMEOUT_MS = 3000;

async function install(): Promise<void> {
  const page = await fetch(homeUrl, { cache: "no-cache" });
  // A host's cache may still hold the page of another deployment, whose packs are not these.
  const text = await page.clone().text();
  if (!PACK_URLS.every((url) => text.includes(url))) throw new Error("The page belongs to another deployment");
  const cache = await caches.open(cacheName);
  await Promise.all(
    PACK_URLS.map(async (url) => {
      const unchanged = await caches.match(url);
      await (unchanged ? cache.put(url, unchanged) : cache.add(url));
    }),
  );
  await cache.put(homeUrl, page);
}

/** Runs only once no tab uses the deployment before, so its packs are there for as long as it is. */
async function activate(): Promise<void> {
  for (const key of await caches.keys()) if (key.startsWith(cachePrefix) && key !== cacheName) await caches.delete(key);
  await (self as unknown as { clients: { claim(): Promise<void> } }).clients.claim();
}

async function fetchPage(event: FetchEvent): Promise<Response> {
  const cachedPage = await caches.match(homeUrl, { cacheName });
  const packs = await Promise.all(PACK_URLS.map((url) => caches.match(url, { cacheName })));
  // The browser, or a sibling site on this origin, may have deleted the cache.
  if (!cachedPage || packs.includes(undefined)) event.waitUntil(install().catch(() => {}));
  if (!cachedPage) return fetch(event.request);
  const timeout = new Promise<Response>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, cachedPage));
  const fetched = fetch(event.request).then((response) => (response.status >= 400 ? cachedPage : response));
  return Promise.race([fetched.catch(() => cachedPage), timeout]);
}

addEventListener("install", (event) => (event as ExtendableEvent).waitUntil(install()));
addEventListener("activate", (event) => (event as ExtendableEvent).waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  const path = request.url.replace(/[?#].*/, "");
  if (path === homeUrl || path === `${homeUrl}index.html`)
    (event as FetchEvent).respondWith(fetchPage(event as FetchEvent));
  else if (path.startsWith(`${homeUrl}runtime/`)) {
    (event as FetchEvent).respondWith(caches.match(request.url).then((pack) => pack ?? fetch(request)));
  }
});

export {};
