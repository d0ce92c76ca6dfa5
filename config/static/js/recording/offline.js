// Keeps the form within reach when the connection is not.
import { OFFLINE_CACHE, isWaiting, user } from "../outbox.js";

export function prepareForOffline({ worker, scope }) {
  // Without a service worker (they need HTTPS or localhost) a reload would leave only the browser's error page.
  addEventListener("beforeunload", (event) => {
    if (isWaiting() && !navigator.onLine && !navigator.serviceWorker?.controller) event.preventDefault();
  });
  if (!navigator.serviceWorker) return;
  addEventListener("load", () => store(worker, scope).catch(() => "The copy from an earlier visit stays."));
}

async function store(worker, scope) {
  if (!navigator.onLine) return;
  await navigator.serviceWorker.register(worker, { scope });
  const loaded = performance.getEntriesByType("resource").filter((each) => each.initiatorType !== "fetch");
  const assets = new Set(loaded.map((each) => each.name.split("#")[0]));
  const cache = await caches.open(OFFLINE_CACHE + user);
  await cache.addAll([new Request(location.pathname, { redirect: "error" }), ...assets]);
}
