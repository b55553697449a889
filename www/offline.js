// The service worker that keeps the site for use offline. The build puts `SITE` before this text.

const FAMILY = `kindling ${registration.scope} `;
const CACHE = FAMILY + SITE.version;

// These two keep their names in every release, so an HTTP cache may hold those of an earlier one.
const UNHASHED = ["./", "icon.svg"];

async function keepSite() {
  const fresh = UNHASHED.map((path) => new Request(path, { cache: "reload" }));
  const page = await (await fetch(fresh[0].clone())).text();
  // A proxy may still give the old page. The browser installs again at the next visit.
  if (!page.includes(SITE.entry)) throw new Error("the page is of another release");
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll([...fresh, ...SITE.files]);
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
  await skipWaiting();
}

// The release before this one is kept, for the tabs that still run it.
async function takeOver() {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  for (const name of others.slice(0, -1)) await caches.delete(name);
  await clients.claim();
}

// A page from the HTTP cache could name files that the server no longer has.
async function page(request) {
  const response = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  const isDown = response.type === "error" || response.status >= 500;
  return (isDown && (await caches.match("./", { cacheName: CACHE, ignoreVary: true }))) || response;
}

async function file(request) {
  const own = await caches.match(request, { cacheName: CACHE, ignoreVary: true });
  return own ?? (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(keepSite()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  event.respondWith(request.mode === "navigate" ? page(request) : file(request));
});
