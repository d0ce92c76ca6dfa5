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
    const copy = await stored(request.url);
    if (copy || request.mode !== "navigate") return copy ?? Response.error();
    const page = (await stored(form)) ?? (await stored(`${form}?blank`));
    if (!page) return Response.error();
    return request.url.split("?")[0] === form ? page : Response.redirect(form);
  }
}

/** A form with names in it has a date of expiry. The page that opens in its place deletes it. */
async function stored(url) {
  const copy = await caches.match(url, { ignoreVary: true });
  return Date.now() > (copy?.headers.get("Keep-Until") ?? Infinity) ? undefined : copy;
}
