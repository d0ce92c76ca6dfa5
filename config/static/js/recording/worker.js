// With no connection, any page of a community leads to the stored record form. With one, it changes nothing.
const form = new URL("record/", self.registration.scope).href;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([self.clients.claim(), self.registration.navigationPreload?.enable()]));
});

self.addEventListener("fetch", (event) => {
  const { method, mode, destination } = event.request;
  // A plain fetch() has no destination: searching and sending must see the network fail.
  if (method === "GET" && (mode === "navigate" || destination)) event.respondWith(networkFirst(event));
});

async function networkFirst({ request, preloadResponse }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    const stored = (url) => caches.match(url, { ignoreSearch: true, ignoreVary: true });
    const leadsToForm = request.mode === "navigate" && (await stored(form));
    return (await stored(request.url)) ?? (leadsToForm ? Response.redirect(form) : Response.error());
  }
}
