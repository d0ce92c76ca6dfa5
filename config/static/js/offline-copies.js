// The copies of the record form that the service worker opens when there is no connection.
// A holder's cache has the form's files, a blank form, and forms with names in them, which bear a date of expiry.
import { MAX_OFFLINE_MS } from "./storage.js";

const PREFIX = "leaguehall.offline.";
const EXPIRY = "Keep-Until";
const REFRESH_MS = 3600 * 1000;

const formOf = (holder) => `${holder.slice(holder.indexOf("/"))}record/`;
const timeLeft = (copy) => (copy?.headers.get(EXPIRY) ?? NaN) - Date.now();

/** Plain HTTP has no caches, and a private window may forbid them. */
export async function copyHolders() {
  const names = (await window.caches?.keys().catch(() => [])) ?? [];
  return names.filter((name) => name.startsWith(PREFIX)).map((name) => name.slice(PREFIX.length));
}

export const deleteCopies = (holder) => caches.delete(PREFIX + holder);

export async function deleteExpiredCopies(holder) {
  const cache = await caches.open(PREFIX + holder);
  for (const request of await cache.keys()) {
    if (timeLeft(await cache.match(request, { ignoreVary: true })) < 0) await cache.delete(request, { ignoreVary: true });
  }
}

/** From the form itself, which knows the files that it has loaded. */
export async function storeCopies(holder, files) {
  const cache = await caches.open(PREFIX + holder);
  await cache.addAll([new Request(`${formOf(holder)}?blank`, { redirect: "error" }), ...files]);
  await storeForm(cache, formOf(holder));
}

/** From any page of the community: renews the form, and fetches the page's first link that fills it in, such as Rematch. */
export async function refreshCopies(holder) {
  if (location.pathname === formOf(holder) || !(await copyHolders()).includes(holder)) return;
  const cache = await caches.open(PREFIX + holder);
  const link = document.querySelector(`main a[href^="${formOf(holder)}?"]`);
  const isFresh = timeLeft(await cache.match(formOf(holder))) > MAX_OFFLINE_MS - REFRESH_MS;
  await Promise.allSettled([link && storeForm(cache, link.href), isFresh || storeForm(cache, formOf(holder))]);
}

async function storeForm(cache, url) {
  const response = await fetch(url, { redirect: "error", cache: "no-store" });
  const html = await response.text();
  const files = new DOMParser().parseFromString(html, "text/html").querySelectorAll('script[src], link[rel="stylesheet"]');
  const stored = await Promise.all([...files].map((file) => cache.match(file.src ?? file.href, { ignoreVary: true })));
  // After an upgrade the form needs files that are stored only when it is next opened.
  if (!response.ok || !stored.every(Boolean)) return;
  const headers = new Headers({ [EXPIRY]: Date.now() + MAX_OFFLINE_MS });
  for (const name of ["Content-Type", "Content-Security-Policy"]) headers.set(name, response.headers.get(name));
  await cache.put(url, new Response(html, { headers }));
}
