// The service worker that keeps the site for use offline. The build puts `SITE` before this text.

const FAMILY = `kindling ${registration.scope} `;
const CACHE = FAMILY + SITE.version;

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(SITE.files)));
});

// A new version waits until no page uses the old one, whose files it deletes.
addEventListener("activate", (event) => {
  async function takeOver() {
    for (const name of await caches.keys()) {
      if (name.startsWith(FAMILY) && name !== CACHE) await caches.delete(name);
    }
    await clients.claim();
  }
  event.waitUntil(takeOver());
});

// The page is fetched anew if it can be. The other files are named by their content.
addEventListener("fetch", (event) => {
  const { request } = event;
  const kept = (wanted) => caches.match(wanted, { cacheName: CACHE, ignoreVary: true });
  event.respondWith(
    request.mode === "navigate"
      ? fetch(request).catch(() => kept("./"))
      : kept(request).then((response) => response ?? fetch(request)),
  );
});
