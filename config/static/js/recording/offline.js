// Keeps the form within reach when the connection is not.
import { OFFLINE_CACHE, isWaiting, user } from "../outbox.js";

export function prepareForOffline({ worker, scope }) {
  const tell = () => (document.querySelector("[data-offline]").hidden = navigator.onLine);
  for (const change of ["online", "offline"]) addEventListener(change, tell);
  tell();
  // Without a service worker (they need HTTPS or localhost) a reload would leave only the browser's error page.
  addEventListener("beforeunload", (event) => {
    if (isWaiting() && !navigator.onLine && !navigator.serviceWorker?.controller) event.preventDefault();
  });
  if (!navigator.serviceWorker) return;
  // If storing fails, the copy from an earlier visit stays.
  addEventListener("load", () => store(worker, scope).catch(() => {}));
}

async function store(worker, scope) {
  if (!navigator.onLine) return;
  await navigator.serviceWorker.register(worker, { scope });
  const loaded = performance.getEntriesByType("resource").filter((each) => each.initiatorType !== "fetch");
  const assets = new Set(loaded.map((each) => each.name.split("#")[0]));
  const cache = await caches.open(OFFLINE_CACHE + user);
  await cache.addAll([new Request(location.pathname, { redirect: "error" }), ...assets]);
}
